#include "daemon/service/visit.hpp"

#include "daemon/gc/quantities.hpp"
#include "daemon/targets/agents/target.hpp"
#include "daemon/targets/awa/target.hpp"
#include "daemon/targets/rules/target.hpp"
#include "proto/json.hpp"
#include "proto/paths.hpp"

namespace awagc::service {
namespace {

/// An awa flag leaves a project's CleverAgents state out of its enrolment, so its absence must be seen.
bool may_have_plans(const Enrolment& enrolment) {
    const auto& [type, root, name] = enrolment.address;
    try {
        if (type != Type::awa) return type == Type::agents;
        return os::stat_path(join(root, agents::data_folder_name)) ||
               (enrolment.options.for_awa_alone() && !os::stat_path(join(root, ".awa")));
    } catch (const Failure&) {
        return true;
    }
}
std::vector<agents::Layout> enrolled_layouts(const Roster& roster) {
    std::vector<agents::Layout> layouts;
    for (const Enrolment& enrolment : roster.enrolments()) {
        if (!may_have_plans(enrolment)) continue;
        layouts.emplace_back(enrolment.address.root, enrolment.options.environment.value_or(Environment()));
        const auto hours = std::ranges::find(enrolment.policy, "cleanup_sandbox_max_age_hours", &gc::Setting::name);
        if (hours != enrolment.policy.end())
            layouts.back().sandbox_limit = gc::times(hours->keeps, std::chrono::hours(1));
    }
    return layouts;
}

/// Whoever now works with a longer retention does not expect the schedule to go on with the shorter one.
void lengthen_record(Context& context, const Config& config, const Chosen& chosen, const gc::Target& target) {
    auto enrolment = context.roster.enrolment(chosen.address.key());
    if (!enrolment || context.state.storage() == Storage::ephemeral) return;
    bool changed = false;
    try {
        // First, since a variable must not displace a longer limit that a file now gives.
        changed = enrolment->raise(open_target(context, config, *enrolment)->settings());
    } catch (const Failure&) { // NOLINT(bugprone-empty-catch): the schedule reports it
    }
    if (chosen.options.environment) changed |= enrolment->lengthen(*chosen.options.environment, target.settings());
    if (changed) context.roster.amend(*enrolment);
}

} // namespace

std::unique_ptr<gc::Target> open_target(Context& context, const Config& config, const Chosen& chosen) {
    const auto& [address, options] = chosen;
    // Roots are chosen without symlinks, so one there now leads to a project that nobody enrolled.
    if (const std::string real = address.type == Type::rule ? address.root : os::real_path(address.root);
        real != address.root) {
        throw Failure(Exit::not_found, address.root + " now leads to " + real + "; `remove` it, and `add` that");
    }
    switch (address.type) {
    case Type::awa: return awa::make_target(address.root, options, context.memory);
    case Type::agents:
        return agents::make_target(address.root, options, config.agents,
                                   [&roster = context.roster] { return enrolled_layouts(roster); });
    case Type::rule: break;
    }
    return rules::make_target(config.rule(address.name), options,
                              {context.at.state, context.at.config, context.at.socket});
}

Exit job_exit(const std::exception& problem) {
    const auto* halted = dynamic_cast<const os::Halted*>(&problem);
    return halted != nullptr && halted->cause() == os::Cause::cancelled ? Exit::interrupted : exit_of(problem);
}

Json visit_each(Context& context, const Config& config, const std::vector<Chosen>& targets, const os::Halt& halt,
                const Act& act) {
    Json results = Json::array();
    Exit exit = Exit::ok;
    for (const Chosen& chosen : targets) {
        Json result = chosen.address.json();
        try {
            const Turns::Turn turn(context.turns, chosen.address.key(), halt);
            const auto target = open_target(context, config, chosen);
            lengthen_record(context, config, chosen, *target);
            result.update(act(results.size(), chosen, *target));
            result.emplace("exit_code", Exit::ok);
        } catch (const std::exception& problem) {
            if (targets.size() == 1) throw;
            result["error"] = problem.what();
            result["exit_code"] = job_exit(problem);
        }
        exit = worse(exit, result.at("exit_code").get<Exit>());
        results.push_back(std::move(result));
    }
    return {{"targets", std::move(results)}, {"exit_code", exit}};
}

} // namespace awagc::service
