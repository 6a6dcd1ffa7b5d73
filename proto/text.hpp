#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace awagc {

std::string_view trim(std::string_view text);
std::string lower(std::string_view text);
/// The non-empty parts between separators.
std::vector<std::string> split(std::string_view text, char separator);
/// Decimal digits after an optional `+`, with spaces allowed around them.
std::optional<std::int64_t> whole_number(std::string_view text);

/// Any bytes as valid UTF-8, reversibly: a byte B that is not part of valid UTF-8 becomes U+10FF00 + B.
std::string to_wire(std::string_view bytes);
std::string from_wire(std::string_view text);

/// Any bytes as one line that a terminal or a log shows and does not act on.
std::string inert(std::string_view bytes);

} // namespace awagc
