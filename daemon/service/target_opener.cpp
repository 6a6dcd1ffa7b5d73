#include "daemon/service/target_opener.hpp"

#include "daemon/os/deadline.hpp"
#include "daemon/os/dir.hpp"

#include <set>

namespace awagc::service {
namespace {

/// A failure for each target whose root does not answer, so that it holds up none of the others.
std::vector<std::optional<Failure>> silent_among(const std::vector<TargetSpec>& specs) {
    std::vector<std::optional<Failure>> failures(specs.size());
    std::vector<std::string> roots;
    roots.reserve(specs.size());
    for (const TargetSpec& spec : specs) roots.push_back(spec.id.root);
    if (std::set(roots.begin(), roots.end()).size() < 2) return failures;
    const auto answered = os::ask_each(roots, [roots](std::size_t index) { os::free_space_at(roots[index]); });
    for (std::size_t index = 0; index < roots.size(); ++index) {
        if (!answered[index]) failures[index] = os::no_answer_from(roots[index]);
    }
    return failures;
}

} // namespace

std::unique_ptr<Round> TargetOpener::round_of(std::vector<TargetSpec> members) const {
    return std::make_unique<Round>(std::move(members), [this] { return enrolments_.specs(); });
}

void TargetOpener::with_target(const TargetSpec& spec, const Config& config, Round& round, const os::Halt& halt,
                               const std::function<void(const OpenTarget&)>& act) const {
    const TargetType* type = types_.find(spec.id.type);
    if (type == nullptr) {
        throw Failure(Exit::damaged, "this awagc does not know targets of type " + spec.id.type +
                                         ", so it is left alone; upgrade awagc, or `remove` it");
    }
    const TargetLocks::Lock lock(locks_, spec.id, halt);
    // Roots are chosen without symlinks, so one there now leads to a project that nobody enrolled.
    if (const std::string real = spec.id.is_project() ? os::real_path(spec.id.root) : spec.id.root;
        real != spec.id.root) {
        throw Failure(Exit::not_found, spec.id.root + " now leads to " + real + "; `remove` it, and `add` that");
    }
    const auto open = [&](const TargetSpec& chosen) {
        return type->open({chosen, {at_, config.section_of(*type), chosen.options.environment}, cache_, round});
    };
    const auto target = open(spec);
    act({spec, config, enrolments_.find(spec.id), enrolments_.may_be_incomplete(), *target, lock.halt(), waiting_,
         [&](const TargetSpec& other) { return open(other)->settings(); }});
}

std::vector<std::optional<Failure>>
TargetOpener::try_each(const std::vector<TargetSpec>& specs, const Config& config, const os::Halt& halt, Order order,
                       const std::function<void(std::size_t, const OpenTarget&)>& act) const {
    auto failures = silent_among(specs);
    const auto round = round_of(specs);
    const unsigned threads = order == Order::in_turn ? 1 : os::threads_for(specs.size(), 2);
    os::parallel_for(specs.size(), threads, [&](std::size_t position, unsigned) {
        try {
            if (failures[position]) return;
            with_target(specs[position], config, *round, halt, [&](const OpenTarget& open) { act(position, open); });
        } catch (const std::exception& problem) {
            if (specs.size() == 1) throw;
            failures[position] = os::as_failure(problem);
        }
    });
    return failures;
}

} // namespace awagc::service
