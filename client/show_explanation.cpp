#include "client/show.hpp"

#include "proto/text.hpp"

#include <fmt/core.h>

namespace awagc::client {
namespace {

/// Light for what stays, solid for what may go; anything at all gets a cell.
std::string bar(std::uint64_t bytes, std::uint64_t reclaimable, std::uint64_t largest) {
    constexpr double width = 32;
    const auto cells = [&](std::uint64_t part) {
        return part == 0 ? 0L
                         : std::max(std::lround(width * static_cast<double>(part) / static_cast<double>(largest)), 1L);
    };
    return fmt::format("{:░<{}}", "", cells(bytes - reclaimable)) +
           out().paint(Tone::green, fmt::format("{:█<{}}", "", cells(reclaimable)));
}

void show_kinds(const Json& kinds) {
    std::uint64_t largest = 0;
    for (const Json& kind : kinds) largest = std::max(largest, kind.at("disk_bytes").get<std::uint64_t>());
    Table table("<>>><");
    table.heading({"KIND", "COUNT", "SPACE", "RECLAIMABLE", "░ stays  █ reclaimable"});
    for (const Json& kind : kinds) {
        table.row({text_of(kind, "kind"), number(kind.at("count")), byte_size(kind.at("disk_bytes")),
                   byte_size(kind.at("reclaimable_disk_bytes")),
                   bar(kind.at("disk_bytes"), kind.at("reclaimable_disk_bytes"), largest)});
    }
    kinds.empty() ? out().line("  It holds nothing to collect.") : table.print(out());
}

void show_alternatives(const Json& alternatives) {
    Table table("<>>");
    table.heading({"A SWEEP WITH", "DELETES", "FREES"});
    for (const Json& row : alternatives) {
        table.row({"--keep-last " + number(row.at("keep_last")), counted(row.at("count"), "item"),
                   row.at("blocked") == true ? "blocked" : byte_size(row.at("disk_bytes"))});
    }
    out().line();
    table.print(out());
}

void each_target(const Json& result, const std::function<void(const Json&)>& show) {
    bool first = true;
    for (const Json& target : result.at("targets")) {
        if (target.contains("error")) continue;
        out().line((std::exchange(first, false) ? "" : "\n") + out().paint(Tone::bold, title_of(target)));
        show(target);
    }
}

} // namespace

void show_policy(const Json& result) {
    each_target(result, [](const Json& target) { show_settings(out(), target.at("settings")); });
    out().line('\n' + out().paint(Tone::bold, "awagc"));
    show_settings(out(), result.at("settings"));
}

void show_usage(const Json& result) {
    each_target(result, [](const Json& target) {
        show_kinds(target.at("kinds"));
        if (target.contains("keep_last")) show_alternatives(target.at("keep_last"));
        for (const Json& warning : target.at("warnings")) out().line("  warning: " + inert(warning.get<std::string>()));
        if (target.at("blocked") == true) out().line("  A sweep is blocked for now; `awagc-client plan` says by what.");
    });
}

void show_why(const Json& result, Detail detail) {
    const Json& candidate = result.at("candidate");
    const ReasonInfo& reason = reason_of(candidate);
    out().line(out().paint(Tone::bold, text_of(candidate, "kind") + ' ' +
                                           text_of(candidate, candidate.contains("id") ? "id" : "path")));
    Table table("<<");
    const auto row = [&](const char* name, std::string text) { table.row({{name, Tone::dim}, std::move(text)}); };
    row("in", title_of(result));
    if (candidate.contains("id")) row("path", text_of(candidate, "path"));
    if (result.contains("file")) row("file", text_of(result, "file"));
    if (candidate.contains("time"))
        row("time", fmt::format("{} ({})", local_time(candidate, "time"), when(candidate, "time")));
    row("space", byte_size(candidate.at("disk_bytes")));
    if (result.contains("sole_disk_bytes"))
        row("holds alone", byte_size(result.at("sole_disk_bytes")) + ", with the blobs that no other record has");
    row("action", out().paint(tone_of(reason), text_of(candidate, "action")));
    row("reason", fmt::format("{}: {}", reason.token, text_of(candidate, "message")));
    for (const Json& setting : result.at("settings")) {
        row("setting", fmt::format("{} = {} ({})", text_of(setting, "name"), text_of(setting, "value"),
                                   text_of(setting, "source")));
    }
    if (!disposable(reason.reason))
        row(action_of(reason.reason) == Action::blocked ? "what to do" : "would go after", text_of(result, "remedy"));
    if (result.at("target_blocked") == true) row("note", "the target is blocked, so nothing in it goes for now");
    const Json holders = result.value("holders", Json::array());
    for (std::size_t position = 0; const Json& holder : holders) {
        if (detail == Detail::summary && position++ == shortlist) break;
        row("held by",
            fmt::format("{} {} ({})", text_of(holder, "kind"), text_of(holder, "id"), text_of(holder, "reason")));
    }
    table.print(out());
    show_remainder(out(), holders.size(), detail);
}

} // namespace awagc::client
