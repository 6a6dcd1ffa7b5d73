#pragma once

#include "proto/time.hpp"

#include <functional>

namespace awagc::os {

/// Gives the latest instant at which a zone's clocks showed a time, which is passed as if it were UTC.
using Zone = std::function<Time(Time)>;

/// The zone that a `TZ` variable names, or the machine's. One that cannot be found is taken for the furthest
/// behind UTC, which makes every time as young as it can be.
Zone zone_named(const std::optional<std::string>& tz);

} // namespace awagc::os
