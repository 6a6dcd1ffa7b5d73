#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace awagc {

std::string_view trim(std::string_view text);
std::string lower(std::string_view text);
inline std::optional<std::string> unless_empty(const std::string& text) {
    return text.empty() ? std::nullopt : std::optional(text);
}
/// As one word for a shell.
std::string shell_quoted(std::string_view text);
/// With each of the changes made wherever it applies, one after another.
std::string replaced(std::string_view text, std::initializer_list<std::pair<std::string_view, std::string>> changes);
/// The non-empty parts between separators.
std::vector<std::string> split(std::string_view text, char separator);
/// Decimal digits after an optional `+`, with spaces allowed around them.
std::optional<std::int64_t> whole_number(std::string_view text);
std::optional<double> decimal_number(std::string_view text);
/// Compares runs of digits as numbers, so that 9 comes before 10.
bool natural_less(std::string_view one, std::string_view other);

/// Any bytes as valid UTF-8, reversibly: a byte B that is not part of valid UTF-8 becomes U+10FF00 + B.
std::string to_wire(std::string_view bytes);
std::string from_wire(std::string_view text);

/// Any bytes as one line that a terminal or a log shows and does not act on.
std::string inert(std::string_view bytes);

} // namespace awagc
