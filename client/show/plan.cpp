#include "base/quantities.hpp"
#include "base/text.hpp"
#include "client/show/show.hpp"
#include "proto/batch.hpp"

#include <fmt/ranges.h>
#include <set>

namespace awagc::client {
namespace {

using proto::Candidate;
using proto::Outcome;

/// Groups the items under their reasons, in the order of the table that follows.
void show_every_item(Terminal& to, const Outcome& outcome, std::string_view root, std::string_view candidates) {
    std::map<std::pair<Kind, Reason>, std::string> groups;
    proto::each_candidate(candidates, [&](const Candidate& item) {
        const std::string lead = fmt::format("  {:>12}  ", byte_size(item.disk_bytes));
        std::string& lines = groups[{item.kind, item.reason}];
        lines += to.wrapped(lead, name_of_item(item, root) + (item.waits ? "  (undoable)" : ""));
        if (item.message == about(item.reason).explanation) return;
        lines += to.wrapped(std::string(lead.size(), ' '), to.paint(Tone::dim, shortened(item.message, root)));
    });
    for (const proto::ReasonCount& row : outcome.reasons) {
        const std::string heading = fmt::format("{} {}", token(row.action), token(row.reason));
        const std::string& lines = groups[{row.kind, row.reason}];
        to.say("  ", fmt::format("{}: {}", to.paint(tone_of(row.reason), heading), about(row.reason).explanation));
        lines.empty() ? to.line(fmt::format("  {:>12}  {}; -vv lists them", byte_size(row.disk_bytes),
                                            counted(row.count, token(row.kind))))
                      : to.write(lines);
    }
    if (!outcome.reasons.empty()) to.line();
}

/// Lists the candidates of the groups that `fits` picks, and returns their reasons.
std::set<Reason> show_some(Terminal& to, std::string_view root, std::string_view candidates, Detail detail,
                           bool (*fits)(Reason)) {
    std::set<Reason> reasons;
    std::size_t count = 0;
    proto::each_candidate(candidates, [&](const Candidate& item) {
        if (!fits(item.reason)) return;
        reasons.insert(item.reason);
        if (!is_shown(count++, detail)) return;
        const bool names_itself = item.kind == Kind::policy || item.message.starts_with(item.path);
        to.say("  " + to.paint(tone_of(item.reason), token(item.reason)) + ' ',
               names_itself ? "" : name_of_item(item, root));
        to.say("    ", shortened(item.message, root));
    });
    show_remainder(to, count, detail);
    return reasons;
}

void show_held(Terminal& to, std::string_view lead, const Total& total) {
    const std::string amount = fmt::format(
        "{} ({})", total.waiting < total.count ? number(total.waiting) + " of those" : counted(total.waiting, "item"),
        byte_size(total.disk_bytes_waiting));
    const std::string how_long = total.below_min_free ? "for a few seconds only, since the disk is below min_free"
                                                      : "until " + local_time(total.waits_until.value_or(Time()));
    const std::string text =
        fmt::format("{} {} in the undo window {}.", total.dry_run ? "A sweep would hold" : "Holding", amount, how_long);
    to.say(lead, to.paint(total.waiting < total.count ? Tone::plain : Tone::bold, text));
    if (!total.dry_run) to.say(lead, "`awagc-client undo " + inert(total.sweep_id) + "` puts that back.");
}

/// The sentences that sum a total up, one a line.
void show_total(Terminal& to, std::string_view lead, const Total& total) {
    std::string text =
        fmt::format(fmt::runtime(total.dry_run ? "A sweep would delete {} and free {}." : "Deleted {} and freed {}."),
                    counted(total.count, "item"), byte_size(total.freed));
    if (total.failed > 0) text += fmt::format(" {} failed.", number(total.failed));
    if (total.count == 0 && total.failed == 0)
        text = total.blocked_targets > 0 ? "Nothing else to delete." : "Nothing to delete.";
    if (total.blocked_targets > 0)
        to.say(lead, to.paint(Tone::bold, "Blocked: " + counted(total.blocked_targets, "target") + '.'));
    if (total.waiting == 0 || total.waiting < total.count || total.failed > 0) to.say(lead, to.paint(Tone::bold, text));
    if (total.waiting > 0) show_held(to, lead, total);
    if (total.arrived_recently > 0) {
        to.say(lead, fmt::format("{} came here only lately; --age-by mtime goes by dates alone.",
                                 counted(total.arrived_recently, "old item")));
    }
}

void show_target(Terminal& to, const proto::TargetRef& ref, const Outcome& outcome, std::string_view candidates,
                 Detail detail) {
    to.line(to.paint(Tone::bold, title_of(ref)));
    if (outcome.settings) {
        show_settings(to, *outcome.settings, ref.root);
        to.line();
    }
    if (detail != Detail::summary) show_every_item(to, outcome, ref.root, candidates);
    show_reasons(to, outcome.reasons);
    const auto is_news = [](Reason reason) { return about(reason).group == Group::held && reason != Reason::pinned; };
    if (detail == Detail::summary) show_some(to, ref.root, candidates, detail, is_news);
    show_conclusion(to, outcome, ref.root, candidates, detail);
}

void show_compactly(Terminal& to, const proto::Outcomes& result, const Total& total) {
    const bool dry_run = total.dry_run;
    std::vector<OverviewRow> rows;
    std::vector<std::string> warnings;
    for (const auto& target : result.all.targets) {
        if (!target.body) continue;
        const auto& body = *target.body;
        const proto::Summary& summary = body.summary;
        const std::uint64_t going =
            dry_run ? (summary.blocked > 0 ? 0 : summary.disk_bytes_planned) : summary.disk_bytes_deleted;
        OverviewRow& row = rows.emplace_back(OverviewRow{target.ref, 0, going, body.reasons, summary.failed});
        for (const proto::ReasonCount& each : row.reasons) row.disk_bytes += each.disk_bytes;
        for (const std::string& warning : body.warnings) warnings.push_back(title_of(target.ref) + ": " + warning);
        if (const auto& ending = body.ending; ending && ending->stopped)
            warnings.push_back(title_of(target.ref) + ": stopped early; the next sweep does the rest");
    }
    show_overview(to, std::move(rows), dry_run ? "RECLAIMABLE" : "DELETED", Detail::summary);
    std::vector<std::string> kinds;
    kinds.reserve(total.count_by_kind.size());
    for (const auto& [kind, count] : total.count_by_kind) kinds.push_back(counted(count, token(kind)));
    if (!kinds.empty()) to.say(dry_run ? "  What goes: " : "  What went: ", fmt::format("{}", fmt::join(kinds, ", ")));
    if (total.blocked_targets > 0) to.say("  ", "`awagc-client plan DIR` says what to do about a blocked target.");
    show_warnings(to, warnings, "", Detail::summary);
}

} // namespace

void Total::add(const Outcome& outcome) {
    const proto::Summary& summary = outcome.summary;
    dry_run = outcome.dry_run;
    if (outcome.ending) sweep_id = outcome.ending->sweep_id.value_or("");
    failed += summary.failed;
    if (summary.blocked > 0 && summary.deleted == 0) {
        ++blocked_targets;
        return;
    }
    below_min_free |= outcome.below_min_free && summary.planned_delete > 0;
    count += dry_run ? summary.planned_delete : summary.deleted;
    freed += summary.disk_bytes_freed;
    waiting += summary.waiting;
    disk_bytes_waiting += summary.disk_bytes_waiting;
    waits_until = std::max(waits_until, outcome.waits_until);
    has_trash |= outcome.has_trash.value_or(false);
    for (const proto::ReasonCount& row : outcome.reasons) {
        if (row.reason == Reason::arrived_recently && !is_bulk(row.kind)) arrived_recently += row.count;
        if (const auto going = dry_run && row.action == Action::remove ? row.count : row.deleted)
            count_by_kind[row.kind] += going;
    }
}

Total total_of(const proto::Outcomes& result) {
    Total total;
    for (const auto& target : result.all.targets) {
        if (target.body) total.add(*target.body);
    }
    return total;
}

void show_conclusion(Terminal& to, const Outcome& outcome, std::string_view root, std::string_view candidates,
                     Detail detail) {
    const auto blocks = [](Reason reason) { return action_of(reason) == Action::blocked; };
    if (outcome.summary.blocked > 0) {
        for (const Reason reason : show_some(to, root, candidates, detail, blocks)) to.say("  ", about(reason).remedy);
    }
    for (std::size_t position = 0; position < outcome.failures.size() && is_shown(position, detail); ++position) {
        to.say("  " + to.paint(Tone::red, "failed: "), shortened(outcome.failures[position].error, root));
    }
    show_remainder(to, outcome.failures.size(), detail);
    show_warnings(to, outcome.warnings, root, Detail::every_item);

    if (outcome.summary.blocked > 0 && outcome.summary.deleted == 0) {
        return to.line("  " + to.paint(Tone::bold, outcome.dry_run ? "Blocked: a sweep would delete nothing."
                                                                   : "Blocked: nothing was deleted."));
    }
    Total total;
    total.add(outcome);
    const auto& ending = outcome.ending;
    if (ending && ending->stopped) {
        to.say("  ", fmt::format("Stopped early ({}) with {} left; the next sweep does the rest.",
                                 ending->yielded ? "yielded to a waiting writer" : token(*ending->stopped),
                                 counted(ending->remaining, "item")));
        if (total.count == 0) return;
    }
    show_total(to, "  ", total);
}

void show_outcomes(Terminal& to, const proto::Outcomes& result, Candidates candidates, Detail detail) {
    const Total total = total_of(result);
    if (result.all.targets.empty() && !result.added) to.line("No agent tool has left anything there.");
    if (is_several(result.all) && detail == Detail::summary) {
        show_compactly(to, result, total);
    } else {
        for (std::size_t position = 0, shown = 0; const auto& target : result.all.targets) {
            if (target.body && shown++ > 0) to.line();
            if (target.body) show_target(to, target.ref, *target.body, candidates[position], detail);
            ++position;
        }
    }
    show_warnings(to, result.warnings, "", detail);
    if (result.all.targets.size() > 1) {
        to.line();
        show_total(to, "", total);
    }
    if (result.added) show_enrolled(to, result);
}

void show_after_plan(const proto::Outcomes& plan, const proto::Outcomes& sweep) {
    for (std::size_t position = 0; const auto& target : sweep.all.targets) {
        auto news = target.body.value_or(Outcome()).warnings;
        const auto known = plan.all.targets.at(position++).body.value_or(Outcome()).warnings;
        std::erase_if(news, [&](const std::string& warning) { return std::ranges::contains(known, warning); });
        show_warnings(out(), news, "", Detail::every_item);
    }
    Total total = total_of(sweep);
    total.arrived_recently = 0; // the plan has said so
    show_total(out(), "", total);
}

void show_enrolled(Terminal& to, const proto::Outcomes& result) {
    const proto::Added added = result.added.value_or(proto::Added());
    std::map<Schedule, std::vector<std::optional<Time>>> first_runs;
    for (const auto& target : result.all.targets) {
        if (target.body && target.body->enrolled)
            first_runs[target.body->enrolled->schedule].push_back(target.body->enrolled->next_run_at);
    }
    to.line();
    for (const auto& [schedule, times] : first_runs) {
        to.say("",
               fmt::format("Enrolled {}: the schedule {} {} every {}, first {}.", counted(times.size(), "target"),
                           schedule == Schedule::automatic ? "sweeps" : "only plans", times.size() == 1 ? "it" : "them",
                           format_duration(added.interval), when(times.front())));
    }
    if (added.already_enrolled > 0) {
        to.say("", fmt::format("Left {} as enrolled; `awagc-client add DIR` records one anew.",
                               counted(added.already_enrolled, "target")));
    }
    for (const std::string& folder : added.following) {
        to.say("", fmt::format("Following {}: what appears there is enrolled within a day.", shortened(folder)));
    }
    if (!first_runs.contains(Schedule::manual)) return;
    to.line("Under manual it deletes nothing. To have it sweep, run");
    to.line(R"(`awagc-client service install`, or put schedule = "auto" in)");
    to.say("", shortened(added.config) + ". An explicit manual anywhere wins.");
}

void show_withdrawn(const proto::Withdrawn& result) {
    for (const proto::TargetRef& target : result.targets) out().line("Withdrew " + title_of(target));
    for (const std::string& folder : result.unfollowed) out().line("No longer following " + shortened(folder));
}

} // namespace awagc::client
