#pragma once

#include "daemon/service/config.hpp"
#include "daemon/service/open_target.hpp"
#include "daemon/service/state/enrolment_table.hpp"
#include "daemon/service/target_locks.hpp"

namespace awagc::service {

/// Opens targets, each under its lock. Thread-safe.
class TargetOpener {
public:
    TargetOpener(const Locations& at, const TargetTypes& types, const EnrolmentTable& enrolments, TargetLocks& locks,
                 gc::TargetCache& cache, WaitingTable& waiting)
        : at_(at), types_(types), enrolments_(enrolments), locks_(locks), cache_(cache), waiting_(waiting) {}

    [[nodiscard]] std::unique_ptr<Round> round_of(std::vector<TargetSpec> members) const;

    void with_target(const TargetSpec& spec, const Config& config, Round& round, const os::Halt& halt,
                     const std::function<void(const OpenTarget&)>& act) const;

    enum class Order : std::uint8_t { in_turn, several_at_once };

    /// Calls `act(position, target, result)` for each. A target that fails is listed with its error, and does not
    /// keep the others from running; if it is the only one, its failure is thrown.
    template <class Body, class Act>
    [[nodiscard]] proto::Targets<Body> for_each_target(const std::vector<TargetSpec>& specs, const Config& config,
                                                       const os::Halt& halt, Order order, Act act) const {
        proto::Targets<Body> all;
        for (const TargetSpec& spec : specs) all.targets.push_back({types_.ref(spec.id)});
        const auto failures = try_each(specs, config, halt, order, [&](std::size_t position, const OpenTarget& open) {
            act(position, open, all.targets[position]);
        });
        for (std::size_t position = 0; auto& target : all.targets) {
            if (const auto& failure = failures[position++]) target = {target.ref, failure->what(), {}, failure->exit()};
            all.exit_code = worse(all.exit_code, target.exit_code);
        }
        return all;
    }

private:
    std::vector<std::optional<Failure>> try_each(const std::vector<TargetSpec>& specs, const Config& config,
                                                 const os::Halt& halt, Order order,
                                                 const std::function<void(std::size_t, const OpenTarget&)>& act) const;

    const Locations& at_;
    const TargetTypes& types_;
    const EnrolmentTable& enrolments_;
    TargetLocks& locks_;
    gc::TargetCache& cache_;
    WaitingTable& waiting_;
};

} // namespace awagc::service
