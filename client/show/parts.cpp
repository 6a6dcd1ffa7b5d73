#include "base/text.hpp"
#include "client/show/show.hpp"
#include "client/show/table.hpp"

#include <fmt/ranges.h>

namespace awagc::client {
namespace {

/// What is held back and why, such as "1.5 GiB unsaved-work, blocked by lock-active".
std::string held_back(const OverviewRow& row) {
    std::map<Reason, std::uint64_t> by_reason;
    for (const proto::ReasonCount& each : row.reasons) {
        if (about(each.reason).group == Group::held || each.action == Action::blocked)
            by_reason[each.reason] += each.disk_bytes;
    }
    std::vector<std::string> parts;
    parts.reserve(by_reason.size() + 1);
    for (const auto& [reason, bytes] : by_reason) {
        parts.push_back(fmt::format("{} {}", action_of(reason) == Action::blocked ? "blocked by" : byte_size(bytes),
                                    token(reason)));
    }
    if (row.failed > 0) parts.push_back(number(row.failed) + " failed");
    return fmt::format("{}", fmt::join(parts, ", "));
}

void add_to(OverviewRow& sum, const OverviewRow& row) {
    sum.disk_bytes += row.disk_bytes;
    sum.reclaimable += row.reclaimable;
    sum.failed += row.failed;
    sum.reasons.append_range(row.reasons);
}

} // namespace

void show_overview(Terminal& to, std::vector<OverviewRow> rows, const char* heading, Detail detail) {
    constexpr std::size_t line_limit = 15; // with the headings and closing lines, a screen of 24
    constexpr int bar_width = 10;
    std::ranges::stable_sort(rows, std::greater(), &OverviewRow::disk_bytes);
    Table table(">><<");
    table.heading({"SIZE", heading, "", "TARGET"});
    const auto add_row = [&](const OverviewRow& row, const std::string& name) {
        const std::uint64_t largest = std::max(rows.front().disk_bytes, row.disk_bytes);
        table.row({byte_size(row.disk_bytes), byte_size(row.reclaimable),
                   bar(row.disk_bytes, row.reclaimable, largest, bar_width), name});
        const std::string held = held_back(row);
        if (!held.empty()) table.row({"", "", "", {"  " + held, Tone::yellow}});
        return held.empty() ? 1U : 2U;
    };

    OverviewRow total;
    OverviewRow rest;
    std::size_t lines = 0;
    std::size_t left_out = 0;
    for (const OverviewRow& row : rows) {
        add_to(total, row);
        const bool is_notable = row.disk_bytes > 0 || !held_back(row).empty() || detail != Detail::summary;
        if (is_notable && is_shown(lines, detail, line_limit - 1)) {
            lines += add_row(row, title_of(row.target));
        } else {
            add_to(rest, row);
            ++left_out;
        }
    }
    if (left_out > 0) add_row(rest, fmt::format("{} more; -v lists them", number(left_out)));
    table.row({{byte_size(total.disk_bytes), Tone::bold},
               {byte_size(total.reclaimable), Tone::bold},
               "",
               {"total, in " + counted(rows.size(), "target"), Tone::bold}});
    table.print(to);
}

void show_reasons(Terminal& to, const std::vector<proto::ReasonCount>& reasons) {
    if (reasons.empty()) return;
    constexpr std::size_t width_with_explanations = 120;
    const bool explains = to.interactive() && to.width() >= width_with_explanations;
    Table table("<<<>><");
    table.heading({"KIND", "ACTION", "REASON", "COUNT", "SPACE"});
    for (const proto::ReasonCount& row : reasons) {
        std::vector<Table::Cell> cells{token(row.kind),
                                       {token(row.action), tone_of(row.reason)},
                                       token(row.reason),
                                       number(row.count),
                                       byte_size(row.disk_bytes)};
        if (explains) cells.emplace_back(about(row.reason).explanation, Tone::dim);
        table.row(std::move(cells));
    }
    table.print(to);
    to.line();
}

void show_settings(Terminal& to, const std::vector<proto::Setting>& settings, std::string_view root) {
    Table table("<<");
    for (const auto& [name, value, source] : settings) {
        const std::string from = source == "default" ? "" : to.paint(Tone::dim, "  (" + shortened(source, root) + ")");
        table.row({inert(name), shortened(value, root) + from});
    }
    table.print(to);
}

void show_warnings(Terminal& to, const std::vector<std::string>& warnings, std::string_view root, Detail detail) {
    constexpr std::size_t shown = 3;
    for (std::size_t position = 0; position < warnings.size() && is_shown(position, detail, shown); ++position) {
        to.say("  " + to.paint(Tone::yellow, "warning: "), shortened(warnings[position], root));
    }
    show_remainder(to, warnings.size(), detail, shown);
}

std::string waiting_text(const proto::Waiting& waiting) {
    if (waiting.waiting_count == 0) return {};
    return fmt::format("{} ({}) in the undo window until {}", counted(waiting.waiting_count, "item"),
                       byte_size(waiting.waiting_disk_bytes), local_time(waiting.waits_until.value_or(Time())));
}

void show_remainder(Terminal& to, std::size_t total, Detail detail, std::size_t shown) {
    if (detail == Detail::summary && total > shown)
        to.line(fmt::format("  ... and {} more; -v lists them", number(total - shown)));
}

} // namespace awagc::client
