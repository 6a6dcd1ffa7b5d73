#include "base/text.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <sstream>
#include <utf8.h>

namespace awagc {
namespace {

constexpr char32_t stand_in_base = 0x10FF00;
constexpr char32_t first_stand_in = stand_in_base + 0x80;

/// Calls `visit(bytes, code_point)` for each character, with no code point for a byte that is not UTF-8.
template <class Visit>
void each_character(std::string_view text, Visit visit) {
    for (auto at = text.begin(); at != text.end();) { // NOLINT(readability-qualified-auto)
        for (const auto invalid = utf8::find_invalid(at, text.end()); at != invalid;) { // NOLINT(*-qualified-auto)
            const auto start = at;                                                      // NOLINT(*-qualified-auto)
            const char32_t point = utf8::unchecked::next(at);
            visit(std::string_view(start, at), std::optional(point));
        }
        if (at != text.end()) visit(std::string_view(&*at++, 1), std::nullopt);
    }
}

/// Takes the leading digits off `text`, and returns them without leading zeros.
std::string_view take_number(std::string_view& text) {
    std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
    return digits;
}

bool starts_with_digit(std::string_view text) { return text.front() >= '0' && text.front() <= '9'; }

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

std::string replaced(std::string_view text, std::initializer_list<std::pair<std::string_view, std::string>> changes) {
    std::string result(text);
    for (const auto& [from, to] : changes) {
        for (std::size_t at = 0; (at = result.find(from, at)) != std::string::npos; at += to.size()) {
            result.replace(at, from.size(), to);
        }
    }
    return result;
}

std::string shell_quoted(std::string_view text) {
    const auto is_plain = [](unsigned char next) {
        return next < 0x80 && (std::isalnum(next) != 0 || std::strchr("/._-+:@", next) != nullptr);
    };
    return !text.empty() && std::ranges::all_of(text, is_plain) ? std::string(text)
                                                                : '\'' + replaced(text, {{"'", R"('\'')"}}) + '\'';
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
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || end != text.data() + text.size() || text.starts_with('-')) return std::nullopt;
    return number;
}

std::optional<double> decimal_number(std::string_view text) {
    std::istringstream stream{std::string(trim(text))};
    double number = 0;
    return stream >> number && stream.eof() ? std::optional(number) : std::nullopt;
}

bool natural_less(std::string_view one, std::string_view other) {
    std::string_view left = one;
    std::string_view right = other;
    while (!left.empty() && !right.empty()) {
        if (starts_with_digit(left) && starts_with_digit(right)) {
            const std::string_view a = take_number(left);
            const std::string_view b = take_number(right);
            if (a != b) return std::pair(a.size(), a) < std::pair(b.size(), b);
        } else if (left.front() != right.front()) {
            return left < right;
        } else {
            left.remove_prefix(1);
            right.remove_prefix(1);
        }
    }
    return left.empty() == right.empty() ? one < other : left.empty();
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
    constexpr std::string_view hex = "0123456789abcdef";
    std::string text;
    text.reserve(bytes.size());
    each_character(bytes, [&](std::string_view character, std::optional<char32_t> point) {
        if (point && !acts_on_terminal(*point)) {
            text += character;
            return;
        }
        for (const char byte : character) {
            const auto value = static_cast<unsigned char>(byte);
            text += {'\\', 'x', hex[value / 16], hex[value % 16]};
        }
    });
    return text;
}

} // namespace awagc
