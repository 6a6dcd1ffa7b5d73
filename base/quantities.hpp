#pragma once

#include "base/time.hpp"

#include <cstdint>

/// Durations and sizes as people write them. Nothing comes back for bad text, or for more than fits.
namespace awagc {

/// Whole numbers with units from weeks to seconds, as letters or words: `2w`, `1h30m`, `7 days`.
std::optional<Duration> parse_duration(std::string_view text);
/// A whole number and one of `d h m s`, and nothing else.
std::optional<Duration> parse_simple_duration(std::string_view text);
/// `10GiB`, `10 GB`, `1.5 g`, `512B`. A bare `K`, `M`, `G` or `T` is the binary unit, which keeps more.
std::optional<std::uint64_t> parse_size(std::string_view text);

/// "1.5 GiB"
std::string byte_size(std::uint64_t bytes);

/// In the largest of `d h m s` that divides it.
std::string format_duration(Duration duration);

/// For a sentence: "3 days", "5 seconds".
std::string roughly(Duration duration);

/// `count` times `unit`, or the longest duration if that is more.
Duration times(std::int64_t count, Duration unit);

} // namespace awagc
