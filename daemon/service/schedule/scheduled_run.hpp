#pragma once

#include "daemon/service/outcome_recorder.hpp"

namespace awagc::service {

/// One run of the schedule on one enrolled target: a plan, and under `auto` a sweep.
struct ScheduledRun {
    ConfigFile& config;
    EnrolmentTable& enrolments;
    Timetable& timetable;
    TargetLocks& locks;
    TargetMonitor& monitor;
    const TargetOpener& opener;
    const OutcomeRecorder& recorder;

    /// Whatever goes wrong becomes the target's status.
    void operator()(const TargetId& id, Round& round, const os::Halt& shutdown) const;

private:
    [[nodiscard]] Timetable::Run collect(const OpenTarget& open) const;
};

} // namespace awagc::service
