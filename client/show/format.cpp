#include "client/show/format.hpp"

#include "base/environment.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"

#include <cmath>
#include <ctime>
#include <fmt/format.h>

namespace awagc::client {
namespace {

/// Replaces `folder` and the slash after it, wherever they begin a path.
std::string without_folder(std::string text, std::string_view folder, std::string_view instead) {
    for (std::size_t at = 0; folder.size() > 1 && (at = text.find(folder, at)) != std::string::npos; ++at) {
        const std::size_t end = at + folder.size();
        const bool begins_path = at == 0 || text[at - 1] == ' ' || text[at - 1] == '(';
        if (begins_path && end + 1 < text.size() && text[end] == '/') text.replace(at, folder.size() + 1, instead);
    }
    return text;
}

} // namespace

std::string number(std::uint64_t count) {
    std::string digits = std::to_string(count);
    for (std::size_t at = digits.size(); at > 3;) digits.insert(at -= 3, 1, ',');
    return digits;
}

std::string counted(std::uint64_t count, std::string_view noun) {
    std::string text = fmt::format("{} {}", number(count), noun);
    if (count == 1) return text;
    return text.ends_with("ry") ? text.substr(0, text.size() - 1) + "ies" : text + (text.ends_with('x') ? "es" : "s");
}

std::string when(std::optional<Time> time) {
    if (!time) return "never";
    const Duration age = wall_clock() - std::max(*time, Time());
    if (std::chrono::abs(age) < std::chrono::seconds(1)) return "now";
    // What was set a moment ago to come in an hour reads as that, and not as 59 minutes.
    return age > Duration::zero() ? roughly(age) + " ago"
                                  : "in " + roughly(std::chrono::ceil<std::chrono::seconds>(-age - (age / 1000)));
}

std::string local_time(Time time) {
    const std::time_t seconds = std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count();
    std::tm parts{};
    std::array<char, 32> text{};
    ::localtime_r(&seconds, &parts);
    return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%d %H:%M", &parts)};
}

std::string bar(std::uint64_t bytes, std::uint64_t reclaimable, std::uint64_t largest, int width) {
    const auto cells = [&](std::uint64_t part) {
        return part == 0 ? 0L
                         : std::max(std::lround(width * static_cast<double>(part) / static_cast<double>(largest)), 1L);
    };
    return fmt::format("{:░<{}}", "", cells(bytes - reclaimable)) +
           out().paint(Tone::green, fmt::format("{:█<{}}", "", cells(reclaimable)));
}

std::string shortened(std::string_view text, std::string_view root) {
    static const std::string home = lookup(process_environment(), "HOME").value_or("");
    if (text == home) return "~";
    return inert(without_folder(without_folder(std::string(text), root == home ? "" : root, ""), home, "~/"));
}

std::string title_of(const proto::TargetRef& target) {
    const std::string root = shortened(target.root);
    return inert(target.title) + ' ' + (target.name ? fmt::format("{} ({})", inert(*target.name), root) : root);
}

std::string name_of_item(const proto::Item& item, std::string_view root) {
    constexpr std::size_t id_length = 12; // enough for `why` to tell any two apart
    std::string name = shortened(item.path.value_or(""), root);
    if (item.id) {
        const std::size_t length = has_own_path(item.kind) ? item.id->find(':') + 1 + id_length : std::string::npos;
        name = inert(item.id->substr(0, length)) + (item.time ? "  " + local_time(*item.time) : "");
    }
    return item.description ? name + "  " + inert(*item.description) : name;
}

std::string name_of_item(const proto::Candidate& candidate, std::string_view root) {
    return name_of_item(
        proto::Item{candidate.kind, candidate.id, candidate.path, candidate.description, candidate.time}, root);
}

Tone tone_of(Reason reason) {
    switch (about(reason).group) {
    case Group::disposable: return Tone::green;
    case Group::damaged: return Tone::red;
    case Group::busy:
    case Group::held: return Tone::yellow;
    case Group::wanted:
    case Group::left_out: break;
    }
    return Tone::plain;
}

} // namespace awagc::client
