#pragma once

#include "proto/outcome.hpp"
#include "proto/params.hpp"

/// The results of `status` and `start`, and events.
namespace awagc::proto {

struct Blocker {
    Time since;
    /// Null for a failure.
    Nullable<Reason> reason;
    std::string message;
    /// A plan that a person asks for would not meet it.
    bool schedule_only = false;
    /// A job has stopped making progress, as on a network mount that has gone silent.
    bool stalled = false;
    std::string remedy;
    AWAGC_FIELDS(since, reason, message, schedule_only, stalled, remedy)
};

/// What a target has in the undo window.
struct Waiting {
    std::uint64_t waiting_count = 0;
    std::uint64_t waiting_disk_bytes = 0;
    /// When the last of it is freed.
    Nullable<Time> waits_until;
    AWAGC_PART(waiting_count, waiting_disk_bytes, waits_until)

    void add(const Waiting& more) {
        waiting_count += more.waiting_count;
        waiting_disk_bytes += more.waiting_disk_bytes;
        if (more.waits_until && (!waits_until || *more.waits_until > *waits_until)) waits_until = more.waits_until;
    }
};

/// `Flags` as an object of its own.
struct FlagsObject {
    Flags flags;
    AWAGC_FIELDS(flags)
};

struct TargetStatus {
    TargetRef ref;
    bool enrolled = false;
    std::optional<FlagsObject> flags;
    Schedule schedule = Schedule::manual;
    Nullable<Time> next_run_at;
    std::uint64_t reclaimable_count = 0;
    std::uint64_t reclaimable_disk_bytes = 0;
    Waiting waiting;
    Nullable<Time> planned_at;
    Nullable<Time> swept_at;
    Nullable<Time> visited_at;
    Nullable<Blocker> blocked;
    Exit exit_code = Exit::ok;
    AWAGC_FIELDS(ref, enrolled, flags, schedule, next_run_at, reclaimable_count, reclaimable_disk_bytes, waiting,
                 planned_at, swept_at, visited_at, blocked, exit_code)
};

struct Status {
    std::string version;
    std::int64_t pid = 0;
    Time started_at;
    std::string socket;
    std::string config;
    Nullable<std::string> config_error;
    Schedule schedule = Schedule::manual;
    Duration interval{};
    std::uint64_t cache_bytes = 0;
    std::vector<std::string> following;
    /// Over all targets, enrolled or not.
    Waiting waiting;
    std::vector<std::string> warnings;
    std::vector<TargetStatus> targets;
    AWAGC_FIELDS(version, pid, started_at, socket, config, config_error, schedule, interval, cache_bytes, following,
                 waiting, warnings, targets)
};

struct Started {
    std::string socket;
    /// The environment variables that the daemon reads from a request's `env`.
    std::optional<std::vector<std::string>> variables;
    /// What has gone wrong with the daemon's own state since a client last asked.
    std::vector<std::string> warnings;
    AWAGC_FIELDS(socket, variables, warnings)
};

enum class EventType : std::uint8_t { planned, swept, blocked, unblocked, enrolled, withdrawn, config, undone, freed };
AWAGC_TOKENS(EventType, "planned", "swept", "blocked", "unblocked", "enrolled", "withdrawn", "config", "undone",
             "freed")

struct ConfigChange {
    Nullable<std::string> config_error;
    AWAGC_PART(config_error)
};

struct Event {
    EventType event{};
    Time time;
    std::optional<TargetStatus> target;
    std::optional<std::string> by;
    std::optional<Summary> summary;
    std::optional<std::vector<ReasonCount>> reasons;
    std::optional<ConfigChange> config;
    AWAGC_FIELDS(event, time, target, by, summary, reasons, config)
};

} // namespace awagc::proto
