#pragma once

#include "base/text.hpp"
#include "daemon/gc/ledger.hpp"
#include "daemon/targets/spec.hpp"

namespace awagc::service {

/// A plan's or a sweep's outcome, added up. Results, the target's status and the history are all made from it.
struct Account {
    struct Row {
        Kind kind{};
        Reason reason{};
        std::uint64_t count = 0;
        std::uint64_t disk_bytes = 0;
        std::uint64_t deleted = 0;
        std::uint64_t disk_bytes_deleted = 0;
        AWAGC_FIELDS(kind, reason, count, disk_bytes, deleted, disk_bytes_deleted)
    };

    /// What the rows do not give.
    struct Totals {
        std::uint64_t failed = 0;
        std::uint64_t bytes_planned = 0;
        std::uint64_t bytes_deleted = 0;
        /// What went into the undo window, or in a plan would.
        std::uint64_t waiting = 0;
        std::uint64_t disk_bytes_waiting = 0;
        AWAGC_FIELDS(failed, bytes_planned, bytes_deleted, waiting, disk_bytes_waiting)
    };

    struct FailedItem {
        Kind kind{};
        std::optional<std::string> id;
        std::string path;
        std::string error;
        AWAGC_FIELDS(kind, id, path, error)
    };

    struct Footprint {
        std::uint64_t blob_count = 0;
        std::uint64_t blob_bytes = 0;
        AWAGC_FIELDS(blob_count, blob_bytes)
    };

    enum class Stop : std::uint8_t { cancelled, shutdown, yielded };

    bool dry_run = true;
    bool lock_suppressed = false;
    Totals summary;
    double lease_held_ms = 0;
    std::optional<Stop> stopped;
    std::uint64_t remaining = 0;
    std::optional<Time> waits_until;
    std::optional<Footprint> store_footprint;
    std::vector<Row> reasons;
    std::vector<FailedItem> failures;
    std::vector<std::string> warnings;
    Exit exit_code = Exit::ok;
    AWAGC_PART(dry_run, lock_suppressed, summary, lease_held_ms, stopped, remaining, waits_until, store_footprint,
               reasons, failures, warnings, exit_code)

    /// The sum of the rows with this action.
    [[nodiscard]] Row total(Action action) const;
};

AWAGC_TOKENS(Account::Stop, "cancelled", "shutdown", "yielded")

enum class Mode : std::uint8_t { dry_run, sweep };
Account account_of(const gc::Outcome& outcome, Mode mode, const TargetId& target);

/// One entry of the history.
struct SweepRecord {
    struct Setting {
        std::string name;
        std::string value;
        std::string source;
        AWAGC_FIELDS(name, value, source)
    };

    struct Item {
        Kind kind{};
        std::optional<std::string> id;
        std::optional<std::string> path;
        std::optional<std::string> description;
        std::optional<Time> time;
        std::optional<Reason> reason;
        AWAGC_FIELDS(kind, id, path, description, time, reason)
    };

    struct FreedEarly {
        Time time;
        std::string by;
        AWAGC_FIELDS(time, by)
    };

    std::optional<std::string> id;
    TargetId target;
    Time time;
    std::string by;
    std::vector<Setting> settings;
    Account account;
    std::vector<Item> records;
    std::uint64_t records_omitted = 0;
    std::optional<FreedEarly> freed_early;
    AWAGC_FIELDS(id, target, time, by, settings, account, records, records_omitted, freed_early)

    /// Names what was deleted, as far as there is room.
    void list(const gc::Outcome& outcome);
};

} // namespace awagc::service
