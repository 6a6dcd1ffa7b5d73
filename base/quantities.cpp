#include "base/quantities.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <fmt/format.h>

#include <cmath>
#include <map>

namespace awagc {
namespace {

using namespace std::chrono_literals;

constexpr std::array<std::pair<char, Duration>, 4> simple_units{{{'d', 24h}, {'h', 1h}, {'m', 1min}, {'s', 1s}}};
constexpr std::string_view decimal_digits = "0123456789";

std::optional<Duration> unit_named(std::string_view written) {
    static const std::map<std::string, Duration> units{
        {"w", 168h}, {"week", 168h}, {"d", 24h},       {"day", 24h}, {"h", 1h},   {"hr", 1h},    {"hour", 1h},
        {"m", 1min}, {"min", 1min},  {"minute", 1min}, {"s", 1s},    {"sec", 1s}, {"second", 1s}};
    if (written == "M") return std::nullopt; // months to some, and minutes would delete far more
    std::string name = lower(written);
    if (name.size() > 2 && name.ends_with('s')) name.pop_back();
    const auto found = units.find(name);
    return found == units.end() ? std::nullopt : std::optional(found->second);
}

} // namespace

Duration times(std::int64_t count, Duration unit) {
    return unit > Duration::zero() && count > Duration::max() / unit ? Duration::max() : count * unit;
}

std::optional<Duration> parse_simple_duration(std::string_view text) {
    text = trim(text);
    if (text.empty()) return std::nullopt;
    const auto* unit = std::ranges::find(simple_units, text.back(), &std::pair<char, Duration>::first);
    const auto count = whole_number(text.substr(0, text.size() - 1));
    if (unit == simple_units.end() || !count || times(*count, unit->second) == Duration::max()) return std::nullopt;
    return *count * unit->second;
}

std::optional<Duration> parse_duration(std::string_view text) {
    std::optional<Duration> total;
    text = trim(text);
    if (text.starts_with('+')) text.remove_prefix(1);
    while (!text.empty()) {
        const std::size_t unit_at = std::min(text.find_first_not_of(decimal_digits), text.size());
        const std::size_t end = std::min(text.find_first_of(decimal_digits, unit_at), text.size());
        const auto count = whole_number(text.substr(0, unit_at));
        const auto unit = unit_named(trim(text.substr(unit_at, end - unit_at)));
        const Duration so_far = total.value_or(Duration::zero());
        if (!count || !unit || times(*count, *unit) >= Duration::max() - so_far) return std::nullopt;
        total = so_far + *count * *unit;
        text.remove_prefix(end);
    }
    return total;
}

std::optional<std::uint64_t> parse_size(std::string_view text) {
    text = trim(text);
    const std::size_t unit_at = std::min(text.find_first_not_of("0123456789."), text.size());
    const std::string unit = lower(trim(text.substr(unit_at)));
    const auto number = decimal_number(text.substr(0, unit_at));
    if (!number || unit.empty()) return std::nullopt;
    double count = *number;
    if (unit != "b") {
        const std::size_t power = std::string_view("kmgt").find(unit.front());
        const std::string rest = unit.substr(1);
        if (power == std::string_view::npos || (!rest.empty() && rest != "b" && rest != "ib")) return std::nullopt;
        count *= std::pow(rest == "b" ? 1000.0 : 1024.0, static_cast<double>(power + 1));
    }
    if (count >= 0 && count < 0x1p63) return static_cast<std::uint64_t>(count);
    return std::nullopt;
}

std::string byte_size(std::uint64_t bytes) {
    constexpr double step = 1024;
    auto amount = static_cast<double>(bytes);
    if (amount < step) return fmt::format("{} B", bytes);
    std::string_view units = "KMGTPE";
    while ((amount /= step) >= step - 0.05) units.remove_prefix(1);
    return fmt::format("{:.1f} {}iB", amount, units.front());
}

std::string format_duration(Duration duration) {
    for (const auto& [letter, unit] : simple_units) {
        if (duration >= unit && duration % unit == Duration::zero()) return std::to_string(duration / unit) + letter;
    }
    return std::to_string(duration / 1s) + 's';
}

std::string roughly(Duration duration) {
    for (const auto& [unit, name] :
         {std::pair<Duration, const char*>(24h, " days"), {1h, " hours"}, {1min, " minutes"}}) {
        if (duration >= 2 * unit) return std::to_string(duration / unit) + name;
    }
    const auto seconds = std::max(duration, Duration::zero()) / 1s;
    return std::to_string(seconds) + (seconds == 1 ? " second" : " seconds");
}

} // namespace awagc
