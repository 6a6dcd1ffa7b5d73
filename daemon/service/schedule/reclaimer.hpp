#pragma once

#include "daemon/service/target_monitor.hpp"

namespace awagc::service {

/// Gives space back without being asked: it frees what has waited out the undo window, and acts on a file system
/// that has less than `min_free`. Thread-safe.
class Reclaimer {
public:
    Reclaimer(const ConfigFile& config, StateDatabase& database, const EnrolmentTable& enrolments, Timetable& timetable,
              WaitingTable& waiting, const TargetMonitor& monitor)
        : config_(config), database_(database), enrolments_(enrolments), timetable_(timetable), waiting_(waiting),
          monitor_(monitor) {}

    /// What lies on one mount.
    struct Places {
        std::string mount;
        std::vector<std::string> bases;
        std::vector<TargetId> enrolled;
    };
    /// Asks no file system.
    [[nodiscard]] std::map<std::string, Places> places_by_mount() const;
    /// For one thread at a time on each mount. It may wait for that mount for ever.
    void tend(const Places& places, const os::Halt& halt);

    /// Frees a batch now. `by` says who did not wait for its time, if anyone. False if another job has it.
    bool free(const HeldBatch& held, const std::optional<std::string>& by, const os::Halt& halt);

private:
    /// What is remembered of one mount from one call of `tend` to the next.
    struct Memory {
        /// When its bases are next read from the disk.
        std::optional<Duration> next_reading;
        /// Since when, by `os::uptime`, a batch has been overdue by more than the clock can be trusted for.
        std::optional<Duration> doubted_since;
        /// When its targets were made to run because it was short of space.
        std::optional<Time> hurried_at;
        bool has_told = false;
    };

    [[nodiscard]] std::vector<HeldBatch> batches_in(const Places& places) const;
    void free_expired(const Places& places, const Config& config, Memory& memory, const os::Halt& halt);
    void make_room(const Places& places, const Config& config, Memory& memory, const os::Halt& halt);
    void free_or_log(const HeldBatch& held, const std::optional<std::string>& by, const os::Halt& halt);
    [[nodiscard]] std::string what_holds_the_space(const Places& places) const;

    const ConfigFile& config_;
    StateDatabase& database_;
    const EnrolmentTable& enrolments_;
    Timetable& timetable_;
    WaitingTable& waiting_;
    const TargetMonitor& monitor_;
    std::mutex mutex_;
    std::map<std::string, Memory> memories_;
};

} // namespace awagc::service
