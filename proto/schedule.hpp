#pragma once

#include "base/fields.hpp"

namespace awagc {

/// Whether the schedule sweeps a target, or only plans it.
enum class Schedule : std::uint8_t { automatic, manual };
AWAGC_TOKENS(Schedule, "auto", "manual")

/// What two places say together: `auto` may come from either, but an explicit `manual` wins.
inline std::optional<Schedule> combine(std::optional<Schedule> one, std::optional<Schedule> other) {
    return std::max(one, other);
}

} // namespace awagc
