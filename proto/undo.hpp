#pragma once

#include "proto/status.hpp"

/// The results of `undo`, `empty`, `pin` and `unpin`.
namespace awagc::proto {

/// Some or all of what one sweep took from one target.
struct HeldSweep {
    std::string id;
    TargetRef ref;
    Time time;
    std::string by;
    /// Counts blobs too, which `items` does not name.
    std::uint64_t count = 0;
    std::uint64_t disk_bytes = 0;
    Time waits_until;
    std::vector<Item> items;
    AWAGC_FIELDS(id, ref, time, by, count, disk_bytes, waits_until, items)
};

struct Refusal {
    TargetRef ref;
    Item item;
    std::string error;
    /// The file or folder in which it waits.
    std::string held_at;
    AWAGC_FIELDS(ref, item, error, held_at)
};

struct Undone {
    /// What waits, what came back, or what was freed. Newest first.
    std::vector<HeldSweep> sweeps;
    std::uint64_t count = 0;
    std::uint64_t disk_bytes = 0;
    /// What could not come back, and still waits.
    std::vector<Refusal> refused;
    /// After an undo: how many items of the chosen targets it has left waiting.
    std::optional<std::uint64_t> left_waiting;
    std::vector<std::string> warnings;
    Exit exit_code = Exit::ok;
    AWAGC_FIELDS(sweeps, count, disk_bytes, refused, left_waiting, warnings, exit_code)
};

struct Pinned {
    TargetRef ref;
    Item item;
    AWAGC_FIELDS(ref, item)
};

struct Pins {
    /// Those that were set, that were lifted, or that there are.
    std::vector<Pinned> pins;
    std::vector<std::string> warnings;
    AWAGC_FIELDS(pins, warnings)
};

} // namespace awagc::proto
