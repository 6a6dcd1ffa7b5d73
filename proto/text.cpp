#include "proto/text.hpp"

#include <algorithm>
#include <charconv>
#include <utf8cpp/utf8/unchecked.h>

namespace awagc {
namespace {

constexpr char32_t stand_in_base = 0x10FF00;
constexpr char32_t first_stand_in = stand_in_base + 0x80;

/// Calls `visit(bytes, code_point)` for each character, with no code point for a byte that is not UTF-8.
template <class Visit>
void each_character(std::string_view text, Visit visit) {
    for (const auto* at = text.begin(); at != text.end();) {
        const auto* start = at;
        std::uint32_t point = 0;
        const bool valid = utf8::internal::validate_next(at, text.end(), point) == utf8::internal::UTF8_OK;
        if (!valid) at = start + 1;
        visit(std::string_view(start, at), valid ? std::optional<char32_t>(point) : std::nullopt);
    }
}

/// Controls, line breaks, and the marks that reorder what follows them.
bool acts_on_terminal(char32_t point) {
    return point < 0x20 || (point >= 0x7F && point <= 0x9F) || (point >= 0x2028 && point <= 0x202E) ||
           (point >= 0x2066 && point <= 0x2069);
}

} // namespace

std::string_view trim(std::string_view text) {
    constexpr std::string_view spaces = " \t\r\n\v\f";
    const std::size_t first = text.find_first_not_of(spaces);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(spaces) - first + 1);
}

std::string lower(std::string_view text) {
    std::string result(text);
    for (char& letter : result) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return result;
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find(separator), text.size());
        if (end > 0) parts.emplace_back(text.substr(0, end));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return parts;
}

std::optional<std::int64_t> whole_number(std::string_view text) {
    text = trim(text);
    if (text.starts_with('+')) text.remove_prefix(1);
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc{} || end != text.end() || text.starts_with('-')) return std::nullopt;
    return number;
}

std::string to_wire(std::string_view bytes) {
    std::string text;
    each_character(bytes, [&](std::string_view character, std::optional<char32_t> point) {
        if (point && *point < first_stand_in) {
            text += character;
            return;
        }
        for (const char byte : character) {
            utf8::unchecked::append(stand_in_base + static_cast<unsigned char>(byte), std::back_inserter(text));
        }
    });
    return text;
}

std::string from_wire(std::string_view text) {
    std::string bytes;
    each_character(text, [&](std::string_view character, std::optional<char32_t> point) {
        if (point && *point >= first_stand_in) {
            bytes += static_cast<char>(*point - stand_in_base);
        } else {
            bytes += character;
        }
    });
    return bytes;
}

std::string inert(std::string_view bytes) {
    if (std::ranges::all_of(bytes, [](char byte) { return byte >= ' ' && byte <= '~'; })) return std::string(bytes);
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text;
    text.reserve(bytes.size());
    each_character(bytes, [&](std::string_view character, std::optional<char32_t> point) {
        if (point && !acts_on_terminal(*point)) {
            text += character;
            return;
        }
        for (const char byte : character) {
            const auto value = static_cast<unsigned char>(byte);
            text += {'\\', 'x', digits[value / 16], digits[value % 16]};
        }
    });
    return text;
}

} // namespace awagc
