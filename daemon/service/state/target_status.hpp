#pragma once

#include "base/time.hpp"
#include "proto/reasons.hpp"
#include "proto/schedule.hpp"

namespace awagc::service {

/// What keeps a target from being swept.
struct Blocker {
    Time since;
    /// Nothing for a failure.
    std::optional<Reason> reason;
    std::string message;
    /// A plan that a person asks for would not meet it, and so cannot show that it has gone.
    bool schedule_only = false;
    /// A failure's.
    Exit exit_code = Exit::failed;
    /// A person has been told.
    Flag told;
    AWAGC_FIELDS(since, reason, message, schedule_only, exit_code, told)

    [[nodiscard]] Exit exit() const {
        return !reason ? exit_code : about(*reason).group == Group::damaged ? Exit::damaged : Exit::ok;
    }
    [[nodiscard]] bool has_cause_of(const Blocker& other) const {
        return reason == other.reason && (reason || message == other.message);
    }
};

/// What is known of a target's state.
struct TargetStatus {
    std::uint64_t disk_bytes = 0;
    std::uint64_t reclaimable_count = 0;
    std::uint64_t reclaimable_disk_bytes = 0;
    std::optional<Time> planned_at;
    /// The last sweep that ran to its end with no failure.
    std::optional<Time> swept_at;
    /// The last scheduled run, or the enrolment.
    std::optional<Time> visited_at;
    std::optional<Blocker> blocked;
    /// What the target's own settings said about the schedule at the last scheduled run.
    std::optional<Schedule> own_schedule;
    AWAGC_FIELDS(disk_bytes, reclaimable_count, reclaimable_disk_bytes, planned_at, swept_at, visited_at, blocked,
                 own_schedule)

    /// While a job for it shows no sign of life. A restart ends the job, so this is not stored.
    std::optional<Blocker> stalled;

    /// What people are shown.
    [[nodiscard]] const std::optional<Blocker>& blocker() const { return stalled ? stalled : blocked; }

    /// Keeps `since` if the target was blocked already, and `told` if that was for the same cause.
    void block(Blocker blocker) {
        if (blocked) {
            blocker.since = blocked->since;
            blocker.told = blocked->told && blocked->has_cause_of(blocker);
        }
        blocked = std::move(blocker);
    }
};

} // namespace awagc::service
