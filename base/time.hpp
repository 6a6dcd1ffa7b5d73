#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace awagc {

using Duration = std::chrono::nanoseconds;
using Time = std::chrono::sys_time<Duration>;
using Stopwatch = std::chrono::steady_clock;

inline Time wall_clock() { return std::chrono::system_clock::now(); }

/// Seconds and nanoseconds since 1970, held within the years that `Time` can count.
Time time_from_epoch(std::int64_t seconds, std::int64_t nanoseconds = 0);

/// An ISO 8601 date and time, as written.
struct WrittenTime {
    Time time; ///< As if in UTC when there is no offset.
    bool has_offset = false;
};

/// Reads `2026-04-09T20:59:06`, with `T` or a space, and with or without decimals and an offset.
std::optional<WrittenTime> parse_iso_time(std::string_view text);
/// The same, where `T` and the offset are required.
std::optional<Time> parse_rfc3339(std::string_view text);
/// In UTC, to the millisecond.
std::string format_rfc3339(Time time);

} // namespace awagc
