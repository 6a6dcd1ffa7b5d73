#pragma once

#include "base/time.hpp"
#include "proto/reasons.hpp"

#include <string>

namespace awagc::gc {

/// A reason, with the particulars that its explanation and its remedy lack.
struct Decision {
    Reason reason{};
    std::string message;
    std::string remedy;
};

/// What people know a candidate by.
struct Label {
    std::string id;
    std::string path;
    /// Says more than the reason's explanation, or is empty.
    std::string message;
    /// Says more than the reason's remedy, or is empty.
    std::string remedy;
    /// Such as a checkpoint's message, or a worktree's branch.
    std::string description;
    /// What the candidate is aged by.
    std::optional<Time> time;
};

/// Small, since a target can have millions; its label is in the plan.
struct Candidate {
    Kind kind{};
    Reason reason{};
    /// Where a target has several settings for one reason, says which of them applies.
    std::uint8_t row = 0;
    /// Whether the plan stores its label. If not, `label` is a number from which the target makes one.
    bool has_label = false;
    std::uint32_t label = 0;
    /// Tells it from the target's other candidates, and from whatever takes its name later.
    std::uint64_t key = 0;
    /// The size of its content, as the tool that made it counts.
    std::uint64_t bytes = 0;
    /// What removing it releases.
    std::uint64_t disk_bytes = 0;
};

inline std::uint64_t key_of(std::string_view name, std::uint64_t inode = 0) {
    constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15; // spreads small numbers over all bits
    return std::hash<std::string_view>()(name) ^ (inode * golden_ratio);
}

/// A candidate's position in its plan.
using Index = std::uint32_t;

} // namespace awagc::gc
