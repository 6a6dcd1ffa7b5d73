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

/// When a candidate that goes waits in the undo window, in place of being freed.
enum class Wait : std::uint8_t {
    if_undoable, ///< In a scheduled sweep, and in one that is asked to be undoable.
    if_asked,    ///< Only in the second of those.
    if_possible, ///< In any sweep that can hold anything.
    or_stay,     ///< The same, and it stays in one that cannot.
};

/// Small, since a target can have millions; its label is in the plan.
struct Candidate {
    Kind kind{};
    Reason reason{};
    /// Where a target has several settings for one reason, says which of them applies.
    std::uint8_t row = 0;
    Wait wait = Wait::if_undoable;
    /// A number from which the target makes its label, unless the plan stores that and `has_label` is set.
    std::uint32_t label : 30;
    bool has_label : 1;
    /// What the plan has made of `wait`.
    bool waits : 1;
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
