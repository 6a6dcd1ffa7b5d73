#pragma once

#include "proto/status.hpp"

/// The results of `policy`, `why`, `usage` and `scan`.
namespace awagc::proto {

struct TargetPolicy {
    std::vector<Setting> settings;
    /// What is really in force: `manual` for a target that is not enrolled.
    Schedule schedule = Schedule::manual;
    AWAGC_PART(settings, schedule)
};

struct Policy {
    Targets<TargetPolicy> all;
    std::vector<Setting> settings;
    AWAGC_FIELDS(all, settings)
};

/// The sweep that took an item.
struct Removal {
    std::optional<std::string> sweep_id;
    Time time;
    std::string by;
    /// Absent if it cannot come back.
    std::optional<Time> waits_until;
    AWAGC_FIELDS(sweep_id, time, by, waits_until)
};

struct Why {
    TargetRef ref;
    Candidate candidate;
    std::string explanation;
    std::string remedy;
    std::vector<Setting> settings;
    bool target_blocked = false;
    std::optional<std::vector<Candidate>> holders;
    std::optional<std::string> file;
    std::optional<std::uint64_t> sole_disk_bytes;
    Flag pinned;
    std::optional<Removal> removed;
    AWAGC_FIELDS(ref, candidate, explanation, remedy, settings, target_blocked, holders, file, sole_disk_bytes, pinned,
                 removed)
};

struct KindUsage {
    Kind kind{};
    std::uint64_t count = 0;
    std::uint64_t disk_bytes = 0;
    std::uint64_t reclaimable_count = 0;
    std::uint64_t reclaimable_disk_bytes = 0;
    AWAGC_FIELDS(kind, count, disk_bytes, reclaimable_count, reclaimable_disk_bytes)
};

/// What a sweep with another `--keep-last` would free.
struct Alternative {
    std::int64_t keep_last = 0;
    std::uint64_t count = 0;
    std::uint64_t disk_bytes = 0;
    bool blocked = false;
    /// On the row that `--max-size` chose.
    std::optional<ByteSize> max_size;
    AWAGC_FIELDS(keep_last, count, disk_bytes, blocked, max_size)
};

struct Space {
    std::uint64_t disk_bytes = 0;
    std::uint64_t reclaimable_disk_bytes = 0;
    AWAGC_PART(disk_bytes, reclaimable_disk_bytes)
};

/// Space that no sweep frees, and what would.
struct Advice {
    std::uint64_t disk_bytes = 0;
    std::string subject;
    std::string remedy;
    AWAGC_FIELDS(disk_bytes, subject, remedy)
};

struct TargetUsage {
    std::vector<KindUsage> kinds;
    Space space;
    /// What only a sweep with `all` takes. A `scan` without that flag leaves it out of the reclaimable space.
    std::uint64_t needs_all_disk_bytes = 0;
    /// What blocks the target, or stays although the policy would let it go.
    std::vector<ReasonCount> held_back;
    std::vector<Advice> advice;
    bool blocked = false;
    Waiting waiting;
    std::vector<std::string> warnings;
    std::optional<std::vector<Alternative>> keep_last;
    AWAGC_PART(kinds, space, needs_all_disk_bytes, held_back, advice, blocked, waiting, warnings, keep_last)
};

/// The result of `usage` and of `scan`.
struct Usage {
    Targets<TargetUsage> all;
    Space total;
    /// Folders that a search could not examine.
    std::vector<std::string> warnings;
    AWAGC_FIELDS(all, total, warnings)
};

} // namespace awagc::proto
