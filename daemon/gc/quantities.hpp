#pragma once

#include "daemon/os/toml.hpp"
#include "proto/time.hpp"

#include <cstdint>

/// Durations and sizes as people write them. Nothing comes back for bad text, or for more than fits.
namespace awagc::gc {

/// Exactly awa's: a whole number and one of `d h m s`.
std::optional<Duration> parse_awa_duration(std::string_view text);
/// Ours: also weeks, units in words, and several parts, as in `1h30m`.
std::optional<Duration> parse_duration(std::string_view text);
/// `10GiB`, `10 GB`, `1.5 g`, `512B`. A bare `K`, `M`, `G` or `T` is the binary unit, which keeps more.
std::optional<std::uint64_t> parse_size(std::string_view text);

/// A duration in our config. Anything else, and zero, is rejected.
Duration duration_in(const os::TomlNode& node);

/// In the largest of awa's units that divides it.
std::string format_duration(Duration duration);

/// `count` times `unit`, or the longest duration if that is more.
Duration times(std::int64_t count, Duration unit);

} // namespace awagc::gc
