#pragma once

#include "daemon/service/target_monitor.hpp"
#include "daemon/service/target_opener.hpp"

namespace awagc::service {

/// Enrols targets for the schedule, and withdraws them. Thread-safe.
class Enroller {
public:
    Enroller(EnrolmentTable& enrolments, Timetable& timetable, TargetMonitor& monitor, const TargetOpener& opener,
             TargetLocks& locks)
        : enrolments_(enrolments), timetable_(timetable), monitor_(monitor), opener_(opener), locks_(locks) {}

    [[nodiscard]] bool has(const TargetId& id) const { return enrolments_.find(id) != nullptr; }
    [[nodiscard]] std::vector<TargetId> enrolled() const { return enrolments_.ids(); }

    /// Makes a spec into what is to be recorded. A second `add` without flags keeps a recorded `--keep-last 500`,
    /// because dropping it would delete more.
    void keep_protective_flags(TargetSpec& spec, const Config& config, const os::Halt& halt) const;

    /// A project that a scan meets under a new name is enrolled as it was under the old one.
    void keep_options_if_renamed(TargetSpec& spec) const;

    enum class Mode : std::uint8_t { preview, record };
    /// Returns what the first scheduled run would do.
    proto::Outcome enrol(const OpenTarget& open, gc::Listener& listener, Mode mode);
    /// No scheduled sweep of the target deletes anything after this returns.
    void withdraw(const TargetId& id, const os::Halt& halt);

private:
    EnrolmentTable& enrolments_;
    Timetable& timetable_;
    TargetMonitor& monitor_;
    const TargetOpener& opener_;
    TargetLocks& locks_;
};

} // namespace awagc::service
