#pragma once

#include "daemon/service/target_monitor.hpp"
#include "daemon/service/target_opener.hpp"

namespace awagc::service {

/// What follows a plan or a sweep: the target's status, the history, the log and the event.
class OutcomeRecorder {
public:
    OutcomeRecorder(const TargetTypes& types, StateDatabase& database, EnrolmentTable& enrolments,
                    TargetMonitor& monitor)
        : types_(types), database_(database), enrolments_(enrolments), monitor_(monitor) {}

    // NOLINTBEGIN(modernize-use-nodiscard): the schedule has nobody to give the account to
    Account record_plan(const OpenTarget& open, const gc::Outcome& outcome, gc::Review review) const;
    /// A history that cannot be written is a warning, and no reason to call the sweep failed.
    Account record_sweep(const OpenTarget& open, const gc::Outcome& outcome, gc::Review review,
                         const Sweeper& sweeper) const;
    // NOLINTEND(modernize-use-nodiscard)
    /// Whoever sweeps with a longer retention does not expect the schedule to go on with the shorter one.
    void record_longer_limits(const OpenTarget& open) const;

private:
    /// Whether an outcome says how the target stands: a plan with other flags does not.
    [[nodiscard]] bool is_usual(const OpenTarget& open) const;

    const TargetTypes& types_;
    StateDatabase& database_;
    EnrolmentTable& enrolments_;
    TargetMonitor& monitor_;
};

/// Brings a status up to date with an outcome of the target's usual policy.
void update(TargetStatus& status, const gc::Plan& plan, const Account& account, gc::Review review);

} // namespace awagc::service
