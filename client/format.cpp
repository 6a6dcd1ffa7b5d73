#include "client/format.hpp"

#include "proto/json.hpp"
#include "proto/text.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

namespace awagc::client {
namespace {

/// In code points, which is near enough for aligning.
std::size_t width_of(std::string_view text) {
    return static_cast<std::size_t>(std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; }));
}

Time time_of(const Json& object, const char* key) { return parse_rfc3339(text_of(object, key)).value_or(Time()); }

} // namespace

std::string byte_size(std::uint64_t bytes) {
    constexpr double step = 1024;
    auto amount = static_cast<double>(bytes);
    if (amount < step) return fmt::format("{} B", bytes);
    std::string_view units = "KMGTPE";
    while ((amount /= step) >= step - 0.05) units.remove_prefix(1);
    return fmt::format("{:.1f} {}iB", amount, units.front());
}

std::string number(std::uint64_t count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string counted(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", number(count), noun, count == 1 ? "" : "s");
}

std::string span(Duration duration) {
    using namespace std::chrono_literals;
    for (const auto& [unit, name] : {std::pair<Duration, const char*>(24h, "day"), {1h, "hour"}, {1min, "minute"}}) {
        if (duration >= 2 * unit) return counted(static_cast<std::uint64_t>(duration / unit), name);
    }
    return counted(static_cast<std::uint64_t>(std::max(duration, Duration::zero()) / 1s), "second");
}

std::string text_of(const Json& object, const char* key) {
    const auto found = object.find(key);
    return found != object.end() && found->is_string() ? inert(found->get_ref<const std::string&>()) : "";
}

Duration age_of(const Json& object, const char* key) { return wall_clock() - std::max(time_of(object, key), Time()); }

std::string when(const Json& object, const char* key) {
    if (text_of(object, key).empty()) return "never";
    const Duration age = age_of(object, key);
    if (std::chrono::abs(age) < std::chrono::seconds(1)) return "now";
    return age > Duration::zero() ? span(age) + " ago" : "in " + span(std::chrono::ceil<std::chrono::seconds>(-age));
}

std::string local_time(const Json& object, const char* key) {
    const auto seconds = std::chrono::floor<std::chrono::seconds>(time_of(object, key));
    return fmt::format("{:%Y-%m-%d %H:%M:%S}", fmt::localtime(seconds.time_since_epoch().count()));
}

std::string title_of(const Json& target) {
    const std::string root = text_of(target, "root");
    if (target.at("type") == "rule") return fmt::format("rule {} ({})", text_of(target, "name"), root);
    return (target.at("type") == "awa" ? "awa store " : "CleverAgents state ") + root;
}

const ReasonInfo& reason_of(const Json& object) {
    const auto reason = reason_named(object.at("reason").get_ref<const std::string&>());
    if (!reason)
        throw Failure(Exit::failed, "the daemon is newer than this client; use the client beside it, or --json");
    return about(*reason);
}

Tone tone_of(const ReasonInfo& reason) {
    switch (reason.verdict) {
    case Verdict::disposable: return Tone::green;
    case Verdict::damaged: return Tone::red;
    case Verdict::busy:
    case Verdict::held: return Tone::yellow;
    case Verdict::wanted:
    case Verdict::left_out: break;
    }
    return Tone::plain;
}

void Table::heading(std::initializer_list<const char*> names) {
    auto& cells = rows_.emplace_back();
    for (const char* name : names) cells.emplace_back(name, Tone::dim);
}

void Table::print(Terminal& to) const {
    std::vector<std::size_t> widths(alignment_.size());
    for (const auto& cells : rows_) {
        for (std::size_t column = 0; column < cells.size(); ++column) {
            widths.at(column) = std::max(widths.at(column), width_of(cells[column].text));
        }
    }
    for (const auto& cells : rows_) {
        std::string line;
        for (std::size_t column = 0; const auto& [text, tone] : cells) {
            const std::size_t padding = widths[column] - width_of(text);
            const bool right = alignment_[column++] == '>';
            line.append(2 + (right ? padding : 0), ' ').append(to.paint(tone, text)).append(right ? 0 : padding, ' ');
        }
        to.line(std::string_view(line).substr(0, line.find_last_not_of(' ') + 1));
    }
}

} // namespace awagc::client
