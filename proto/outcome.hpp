#pragma once

#include "proto/candidate.hpp"
#include "proto/schedule.hpp"

/// The results of `plan`, `sweep`, `add`, `remove` and `history`.
namespace awagc::proto {

/// One target of a result. It has an `error` or a `body`.
template <class Body>
struct PerTarget {
    TargetRef ref;
    std::optional<std::string> error;
    std::optional<Body> body;
    Exit exit_code = Exit::ok;
    AWAGC_FIELDS(ref, error, body, exit_code)
};

template <class Body>
struct Targets {
    std::vector<PerTarget<Body>> targets;
    Exit exit_code = Exit::ok;
    AWAGC_PART(targets, exit_code)
};

struct Summary {
    std::uint64_t planned_delete = 0;
    std::uint64_t deleted = 0;
    std::uint64_t failed = 0;
    std::uint64_t retained = 0;
    std::uint64_t blocked = 0;
    std::uint64_t skipped = 0;
    std::uint64_t bytes_planned = 0;
    std::uint64_t bytes_deleted = 0;
    std::uint64_t disk_bytes_planned = 0;
    std::uint64_t disk_bytes_deleted = 0;
    /// These three divide what was deleted, or in a plan what would be.
    std::uint64_t disk_bytes_freed = 0;
    std::uint64_t waiting = 0;
    std::uint64_t disk_bytes_waiting = 0;
    std::optional<double> lease_held_ms;
    AWAGC_FIELDS(planned_delete, deleted, failed, retained, blocked, skipped, bytes_planned, bytes_deleted,
                 disk_bytes_planned, disk_bytes_deleted, disk_bytes_freed, waiting, disk_bytes_waiting, lease_held_ms)
};

struct ReasonCount {
    Kind kind{};
    Action action{};
    Reason reason{};
    std::uint64_t count = 0;
    std::uint64_t disk_bytes = 0;
    std::uint64_t deleted = 0;
    std::uint64_t disk_bytes_deleted = 0;
    AWAGC_FIELDS(kind, action, reason, count, disk_bytes, deleted, disk_bytes_deleted)
};

struct ItemFailure {
    Kind kind{};
    std::optional<std::string> id;
    std::string path;
    std::string error;
    AWAGC_FIELDS(kind, id, path, error)
};

struct Footprint {
    std::uint64_t blob_count = 0;
    std::uint64_t blob_bytes = 0;
    bool complete = true;
    AWAGC_FIELDS(blob_count, blob_bytes, complete)
};

struct Bounds {
    bool complete = true;
    std::int64_t shown = 0;
    std::optional<std::int64_t> limit;
    std::optional<std::string> reason;
    AWAGC_FIELDS(complete, shown, limit, reason)
};

enum class Stop : std::uint8_t { cancelled, shutdown, yielded };
AWAGC_TOKENS(Stop, "cancelled", "shutdown", "yielded")

/// What only a sweep has.
struct Ending {
    double lease_held_ms = 0;
    bool yielded = false;
    Nullable<Stop> stopped;
    std::uint64_t remaining = 0;
    std::optional<std::string> sweep_id;
    AWAGC_PART(lease_held_ms, yielded, stopped, remaining, sweep_id)
};

/// What only `add` has.
struct Enrolled {
    Schedule schedule{};
    Nullable<Time> next_run_at;
    AWAGC_PART(schedule, next_run_at)
};

struct Outcome {
    bool dry_run = true;
    bool lock_suppressed = false;
    Summary summary;
    std::optional<Ending> ending;
    std::optional<Time> waits_until;
    /// If so, whatever waits on this target's disk is freed within seconds.
    std::optional<bool> below_min_free;
    std::optional<Footprint> store_footprint;
    std::vector<ReasonCount> reasons;
    std::vector<ItemFailure> failures;
    std::vector<std::string> warnings;
    std::optional<bool> has_trash;
    std::optional<Bounds> candidates_bounded;
    std::optional<std::vector<Setting>> settings;
    std::optional<Enrolled> enrolled;
    AWAGC_PART(dry_run, lock_suppressed, summary, ending, waits_until, below_min_free, store_footprint, reasons,
               failures, warnings, has_trash, candidates_bounded, settings, enrolled)
};

/// What `add` says besides its targets.
struct Added {
    std::uint64_t already_enrolled = 0;
    Duration interval{};
    std::string config;
    std::vector<std::string> following;
    AWAGC_PART(already_enrolled, interval, config, following)
};

/// The result of `plan`, `sweep` and `add`.
struct Outcomes {
    Targets<Outcome> all;
    std::optional<std::string> plan_id;
    std::optional<Added> added;
    /// Folders that a search could not examine.
    std::vector<std::string> warnings;
    AWAGC_FIELDS(all, plan_id, added, warnings)
};

struct Withdrawn {
    std::vector<TargetRef> targets;
    std::vector<std::string> unfollowed;
    Exit exit_code = Exit::ok;
    AWAGC_FIELDS(targets, unfollowed, exit_code)
};

/// When what waited was freed before its time, and why.
struct FreedEarly {
    Time time;
    std::string by;
    AWAGC_FIELDS(time, by)
};

struct PastSweep {
    std::optional<std::string> id;
    TargetRef ref;
    Time time;
    std::string by;
    Outcome outcome;
    Exit exit_code = Exit::ok;
    std::vector<Item> records;
    std::uint64_t records_omitted = 0;
    /// Whether some of it can be undone now.
    bool undoable = false;
    std::optional<FreedEarly> freed_early;
    AWAGC_FIELDS(id, ref, time, by, outcome, exit_code, records, records_omitted, undoable, freed_early)
};

struct History {
    std::vector<PastSweep> sweeps;
    AWAGC_FIELDS(sweeps)
};

} // namespace awagc::proto
