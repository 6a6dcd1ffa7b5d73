#include "base/time.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <date/date.h>
#include <sstream>

namespace awagc {
namespace {

constexpr std::int64_t farthest_second = 9'200'000'000; // the year 2261
constexpr std::size_t date_length = 10;                 // 2026-04-09
constexpr std::size_t seconds_end = 19;                 // 2026-04-09T20:59:06

/// The date library converts the seconds even when it has failed to read them, so it gets only what has this form.
bool is_well_formed(std::string_view clock, std::string_view zone) {
    const auto shape = [](std::string_view text) {
        std::string result(text);
        std::ranges::replace_if(result, [](char next) { return next >= '0' && next <= '9'; }, '0');
        return result;
    };
    const std::string time = shape(clock.substr(date_length + 1));
    const std::string offset = zone.empty() || zone == "Z" ? "00" : shape(zone.substr(1));
    return shape(clock.substr(0, date_length)) == "0000-00-00" && !time.ends_with('.') &&
           std::string_view("00:00:00.000000000").starts_with(time) &&
           (offset == "00" || offset == "0000" || offset == "00:00");
}

} // namespace

Time time_from_epoch(std::int64_t seconds, std::int64_t nanoseconds) {
    return Time(std::chrono::seconds(std::clamp(seconds, -farthest_second, farthest_second)) + Duration(nanoseconds));
}

std::optional<WrittenTime> parse_iso_time(std::string_view text) {
    if (text.size() < seconds_end || (text[date_length] != 'T' && text[date_length] != ' ')) return std::nullopt;
    const std::size_t zone_at = std::min(text.find_first_of("Z+-", seconds_end), text.size());
    const std::string_view zone = text.substr(zone_at);

    if (!is_well_formed(text.substr(0, zone_at), zone)) return std::nullopt;

    std::string format = std::string("%F") + text[date_length] + "%T";
    if (!zone.empty()) format += zone == "Z" ? "Z" : zone.contains(':') ? "%Ez" : "%z";

    static thread_local std::istringstream stream; // making a stream costs more than reading a time from it
    stream.clear();
    stream.str(std::string(text));
    date::fields<Duration> fields;
    std::chrono::minutes offset{0};
    date::from_stream(stream, format.c_str(), fields, static_cast<std::string*>(nullptr), &offset);
    if (stream.fail() || stream.peek() != EOF || !fields.ymd.ok() || !fields.tod.in_conventional_range()) {
        return std::nullopt;
    }
    const auto midnight = date::sys_seconds(date::sys_days(fields.ymd)) - offset;
    // A year before 1678 is some program's "not set", and must not pass for a great age.
    if (midnight.time_since_epoch().count() < -farthest_second) return std::nullopt;
    return WrittenTime{.time = time_from_epoch(midnight.time_since_epoch().count()) + fields.tod.to_duration(),
                       .has_offset = !zone.empty()};
}

std::optional<Time> parse_rfc3339(std::string_view text) {
    const auto written = parse_iso_time(text);
    if (!written || !written->has_offset || text[date_length] != 'T') return std::nullopt;
    return written->time;
}

std::string format_rfc3339(Time time) {
    const auto day = std::chrono::floor<date::days>(time);
    const date::year_month_day calendar(day);
    const date::hh_mm_ss clock(std::chrono::floor<std::chrono::milliseconds>(time - day));
    std::array<char, 64> text{};
    const int length = std::snprintf(
        text.data(), text.size(), "%04d-%02u-%02uT%02d:%02d:%02d.%03dZ", static_cast<int>(calendar.year()),
        static_cast<unsigned>(calendar.month()), static_cast<unsigned>(calendar.day()),
        static_cast<int>(clock.hours().count()), static_cast<int>(clock.minutes().count()),
        static_cast<int>(clock.seconds().count()), static_cast<int>(clock.subseconds().count()));
    return {text.data(), static_cast<std::size_t>(length)};
}

} // namespace awagc
