#pragma once

#include "daemon/service/config.hpp"
#include "daemon/service/schedule/timetable.hpp"
#include "daemon/service/state/enrolment_table.hpp"
#include "daemon/service/state/waiting_table.hpp"
#include "proto/status.hpp"

namespace awagc::service {

/// Keeps each target's status, and makes every change of it known: to subscribers, in the log, and where it needs
/// one, to a person. Thread-safe.
class TargetMonitor {
public:
    TargetMonitor(const TargetTypes& types, const ConfigFile& config, EnrolmentTable& enrolments,
                  const Timetable& timetable, const WaitingTable& waiting)
        : types_(types), config_(config), enrolments_(enrolments), timetable_(timetable), waiting_(waiting) {}

    /// A target as `status` and events show it.
    [[nodiscard]] proto::TargetStatus describe(const TargetId& id) const;
    /// Whether the schedule sweeps an enrolled target whose own settings say `own`.
    [[nodiscard]] Schedule schedule_given(std::optional<Schedule> own) const;

    /// `change` must not wait.
    void change(const TargetId& id, const std::function<void(TargetStatus&)>& change);
    /// The target could not be planned, or may not be swept.
    void failed(const TargetId& id, const Failure& failure, gc::Review review);
    /// Tells a person of each target that has by now been blocked for a day.
    void remind();

    void announce(proto::Event event) const;
    void announce(proto::EventType type, const TargetId& id) const;
    void config_changed();
    /// Logs a message, and tells a person.
    void tell(const std::string& message) const;

    // These are set before the first job.
    /// Whether this is the lasting daemon, whose part it is to tell a person.
    bool tells = false;
    std::function<void(const proto::Event&)> publish;
    std::function<bool()> has_subscribers = [] { return false; };

private:
    const TargetTypes& types_;
    const ConfigFile& config_;
    EnrolmentTable& enrolments_;
    const Timetable& timetable_;
    const WaitingTable& waiting_;
    std::mutex told_mutex_;
    std::optional<std::string> told_of_config_;
};

} // namespace awagc::service
