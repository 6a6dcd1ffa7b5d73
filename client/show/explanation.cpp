#include "base/text.hpp"
#include "client/show/show.hpp"
#include "client/show/table.hpp"

#include <fmt/format.h>

namespace awagc::client {
namespace {

void show_kinds(const std::vector<proto::KindUsage>& kinds) {
    if (kinds.empty()) return out().line("  It holds nothing to collect.");
    constexpr int bar_width = 30;
    const std::uint64_t largest = std::ranges::max(kinds, {}, &proto::KindUsage::disk_bytes).disk_bytes;
    Table table("<>>><");
    table.heading({"KIND", "COUNT", "SPACE", "RECLAIMABLE", "░ stays  █ reclaimable"});
    for (const proto::KindUsage& kind : kinds) {
        table.row({token(kind.kind), number(kind.count), byte_size(kind.disk_bytes),
                   byte_size(kind.reclaimable_disk_bytes),
                   bar(kind.disk_bytes, kind.reclaimable_disk_bytes, largest, bar_width)});
    }
    table.print(out());
}

void show_alternatives(const std::vector<proto::Alternative>& alternatives) {
    Table table("<>>");
    table.heading({"A SWEEP WITH", "DELETES", "FREES"});
    for (const proto::Alternative& row : alternatives) {
        std::string flag = fmt::format("--keep-last {}", row.keep_last);
        if (row.max_size)
            flag = fmt::format("--max-size {} ({})", byte_size(static_cast<std::uint64_t>(*row.max_size)), flag);
        table.row({flag, counted(row.count, "item"), row.blocked ? "blocked" : byte_size(row.disk_bytes)});
    }
    out().line();
    table.print(out());
}

template <class Body, class Show>
void each_target(const proto::Targets<Body>& all, Show show) {
    for (bool first = true; const auto& target : all.targets) {
        if (!target.body) continue;
        out().line((std::exchange(first, false) ? "" : "\n") + out().paint(Tone::bold, title_of(target.ref)));
        show(*target.body, target.ref.root);
    }
}

void show_advice(const proto::Advice& advice, const std::string& subject) {
    out().say("  ", fmt::format("{} ({}): {}", subject, byte_size(advice.disk_bytes),
                                out().paint(Tone::dim, shortened(advice.remedy))));
}

/// On what takes a tenth of all the space or more, as far as a screen has room.
void show_main_advice(const proto::Usage& result) {
    constexpr std::size_t shown = 2;
    std::multimap<std::uint64_t, std::pair<const proto::Advice*, std::string>, std::greater<>> by_size;
    for (const auto& target : result.all.targets) {
        if (!target.body) continue;
        for (const proto::Advice& advice : target.body->advice) {
            if (advice.disk_bytes <= result.total.disk_bytes / 10) continue;
            by_size.emplace(advice.disk_bytes, std::pair(&advice, inert(target.ref.name.value_or(target.ref.title)) +
                                                                      ' ' + shortened(advice.subject)));
        }
    }
    for (std::size_t position = 0; const auto& [bytes, advice] : by_size) {
        if (position++ < shown) show_advice(*advice.first, advice.second);
    }
}

void show_target_usage(const proto::TargetUsage& usage, std::string_view root) {
    show_kinds(usage.kinds);
    if (usage.keep_last) show_alternatives(*usage.keep_last);
    for (const proto::Advice& advice : usage.advice) show_advice(advice, shortened(advice.subject, root));
    show_warnings(out(), usage.warnings, root, Detail::every_item);
    if (usage.waiting.waiting_count > 0) out().say("  ", "It also has " + waiting_text(usage.waiting) + '.');
    if (usage.blocked) out().line("  A sweep is blocked for now; `awagc-client plan` says by what.");
}

void show_totals(const proto::Usage& result, Detail detail) {
    std::vector<OverviewRow> rows;
    proto::Waiting waiting;
    for (const auto& target : result.all.targets) {
        if (!target.body) continue;
        const proto::TargetUsage& usage = *target.body;
        rows.push_back({target.ref, usage.space.disk_bytes, usage.space.reclaimable_disk_bytes, usage.held_back});
        waiting.add(usage.waiting);
    }
    show_overview(out(), std::move(rows), "RECLAIMABLE", detail);
    if (waiting.waiting_count > 0) out().say("  ", "Besides: " + waiting_text(waiting) + '.');
    show_warnings(out(), result.warnings, "", detail);
}

/// What `why` says of an item before its reason.
void add_facts(const proto::Why& result, const std::function<void(const char*, std::string)>& row) {
    const proto::Candidate& item = result.candidate;
    row("in", title_of(result.ref));
    if (item.id && !is_bulk(item.kind) && !item.path.empty()) row("path", shortened(item.path, result.ref.root));
    if (result.file) row("file", inert(*result.file));
    if (item.time) row("time", fmt::format("{} ({})", local_time(*item.time), when(item.time)));
    if (!result.removed || item.disk_bytes > 0) row("space", byte_size(item.disk_bytes));
    if (result.sole_disk_bytes)
        row("holds alone", byte_size(*result.sole_disk_bytes) + ", with the blobs that no other record has");
    if (const auto& removal = result.removed) {
        row("removed", fmt::format("{}, by {}{}", local_time(removal->time), inert(removal->by),
                                   removal->sweep_id ? ", in sweep " + inert(*removal->sweep_id) : ""));
        if (removal->waits_until) row("waits until", local_time(*removal->waits_until));
    } else {
        row("action",
            out().paint(tone_of(item.reason), token(item.action)) + (item.waits ? ", into the undo window" : ""));
    }
}

} // namespace

void show_policy(const proto::Policy& result) {
    each_target(result.all, [](const proto::TargetPolicy& policy, std::string_view root) {
        show_settings(out(), policy.settings, root);
        out().line(policy.schedule == Schedule::automatic ? "  The schedule sweeps it."
                                                          : "  The schedule does not sweep it.");
    });
    out().line('\n' + out().paint(Tone::bold, "awagc"));
    show_settings(out(), result.settings, "");
}

void show_usage(const proto::Usage& result, Detail detail) {
    const bool is_compact = is_several(result.all) && detail == Detail::summary;
    if (!is_compact) each_target(result.all, show_target_usage);
    if (!is_compact && result.all.targets.size() > 1) out().line();
    if (result.all.targets.size() > 1) show_totals(result, detail);
}

void show_scan(const proto::Usage& result, const proto::Selection& scanned, Detail detail) {
    std::string where;
    for (const std::string& folder : scanned.root) {
        const std::string brief = shortened(folder);
        where += ' ' + (brief == "~"              ? brief
                        : brief.starts_with("~/") ? "~/" + shell_quoted(brief.substr(2))
                                                  : shell_quoted(brief));
    }
    if (result.all.targets.empty()) {
        show_warnings(out(), result.warnings, "", detail);
        return out().say("", "No agent tool has left anything in" + where + '.');
    }
    if (detail != Detail::summary) {
        each_target(result.all, show_target_usage);
        out().line();
    }
    show_totals(result, detail);
    if (detail == Detail::summary) show_main_advice(result);
    std::uint64_t only_with_all = 0;
    for (const auto& target : result.all.targets) only_with_all += target.body ? target.body->needs_all_disk_bytes : 0;
    out().line();
    if (scanned.flags.age_by == proto::AgeBy::mtime) where += " --age-by mtime";
    if (scanned.flags.all) where += " --all";
    Table table("<<");
    const std::uint64_t reclaimable = result.total.reclaimable_disk_bytes;
    if (reclaimable > 0) table.row({"Reclaim " + byte_size(reclaimable) + ':', "awagc-client sweep --scan" + where});
    if (only_with_all > 0 && !scanned.flags.all)
        table.row({"Old work, " + byte_size(only_with_all) + ':', "awagc-client sweep --scan" + where + " --all"});
    table.row({"Keep it so:", "awagc-client add --follow" + where});
    table.print(out());
}

void show_why(const proto::Why& result, Detail detail) {
    const proto::Candidate& item = result.candidate;
    const std::string& root = result.ref.root;
    out().say(out().paint(Tone::bold, token(item.kind)) + ' ', out().paint(Tone::bold, name_of_item(item, root)));
    Table table("<<");
    const auto row = [&](const char* name, std::string text) { table.row({{name, Tone::dim}, std::move(text)}); };
    add_facts(result, row);
    row("reason", fmt::format("{}: {}", token(item.reason), shortened(item.message, root)));
    for (const auto& [name, value, source] : result.settings) {
        row("setting", fmt::format("{} = {} ({})", inert(name), shortened(value, root), shortened(source, root)));
    }
    if (result.pinned && item.reason != Reason::pinned) row("pinned", "so it stays whatever the policy says");
    std::vector<std::string> remedy;
    if (result.removed || item.action != Action::remove) remedy = split(result.remedy, '\n');
    const char* remedy_name = result.removed ? "undo"
                              : item.action == Action::blocked || item.reason == Reason::history_kept
                                  ? "what to do"
                                  : "would go after";
    if (remedy.size() == 1) row(remedy_name, inert(remedy.front()));
    if (result.target_blocked) row("note", "the target is blocked, so nothing in it goes for now");
    const auto holders = result.holders.value_or(std::vector<proto::Candidate>());
    for (std::size_t position = 0; position < holders.size() && is_shown(position, detail); ++position) {
        const proto::Candidate& holder = holders[position];
        row(position == 0 ? "held by" : "", fmt::format("{} {}{}", token(holder.kind), name_of_item(holder, root),
                                                        disposable(holder.reason) ? "  (goes)" : ""));
    }
    table.print(out());
    show_remainder(out(), holders.size(), detail);
    if (remedy.size() < 2) return;
    // Its lines are headings and commands, which must stay whole to be copied.
    out().line();
    for (const std::string& line : remedy) out().line((line.ends_with(':') ? "  " : "    ") + inert(line));
}

} // namespace awagc::client
