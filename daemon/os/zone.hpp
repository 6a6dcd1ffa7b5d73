#pragma once

#include "base/time.hpp"

namespace awagc::os {

/// The most by which the clocks of any zone are behind UTC.
constexpr Duration furthest_behind_utc = std::chrono::hours(12);

/// The most by which the clocks of the zone that a `TZ` variable names, or of the machine's, are behind UTC in a year.
/// It is zero for a zone that is ahead, and `furthest_behind_utc` if it cannot be told.
Duration behind_utc(const std::optional<std::string>& tz);

} // namespace awagc::os
