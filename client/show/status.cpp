#include "base/codec.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "client/show/show.hpp"
#include "client/show/table.hpp"

#include <fmt/format.h>

namespace awagc::client {
namespace {

using proto::TargetStatus;

std::string reclaimable(const TargetStatus& target) {
    if (!target.planned_at) return "not planned yet";
    return fmt::format("{} reclaimable in {}", byte_size(target.reclaimable_disk_bytes),
                       counted(target.reclaimable_count, "item"));
}

std::string since(const proto::Blocker& blocker) {
    return fmt::format("{} since {} ({})", out().paint(Tone::red, blocker.stalled ? "stalled" : "blocked"),
                       local_time(blocker.since), when(blocker.since));
}

std::string cause_of(const proto::Blocker& blocker, std::string_view root) {
    return (blocker.reason ? fmt::format("{}: ", token(*blocker.reason)) : "") + shortened(blocker.message, root);
}

std::string as_flags(const proto::Flags& flags) {
    std::string text;
    const Json given = encode(flags);
    for (const auto& [name, value] : given.items()) {
        text += " --" + replaced(name, {{"_", "-"}});
        if (name == "max_size") {
            text += ' ' + replaced(byte_size(value), {{" ", ""}});
        } else if (!value.is_boolean()) {
            text += ' ' + (value.is_string() ? shortened(value.get<std::string>()) : value.dump());
        }
    }
    return text;
}

void show_in_full(const TargetStatus& target) {
    out().line('\n' + out().paint(Tone::bold, title_of(target.ref)));
    out().line("  " + reclaimable(target));
    if (target.waiting.waiting_count > 0) out().say("  ", waiting_text(target.waiting));
    if (target.flags && !target.flags->flags.given().empty())
        out().say("  ", "enrolled with" + as_flags(target.flags->flags));
    out().say("  ", fmt::format("last plan {}, last sweep {}", when(target.planned_at), when(target.swept_at)));
    out().line(target.enrolled ? fmt::format("  next run {} ({})", when(target.next_run_at), token(target.schedule))
                               : "  not enrolled");
    if (!target.blocked) return;
    out().line("  " + since(*target.blocked));
    out().say("    ", cause_of(*target.blocked, target.ref.root));
    out().say("    ", inert(target.blocked->remedy));
}

/// A row for each of the largest, and the whole story of each that is blocked.
void show_many(std::vector<TargetStatus> targets) {
    std::ranges::stable_sort(targets, std::greater(), &TargetStatus::reclaimable_disk_bytes);
    Table table("><<");
    table.heading({"RECLAIMABLE", "NEXT RUN", "TARGET"});
    std::uint64_t total = 0;
    for (std::size_t position = 0; const TargetStatus& target : targets) {
        total += target.reclaimable_disk_bytes;
        if (position++ >= shortlist) continue;
        const std::string next = when(target.next_run_at) + (target.blocked                        ? " (blocked)"
                                                             : target.schedule == Schedule::manual ? " (manual)"
                                                                                                   : "");
        table.row({byte_size(target.reclaimable_disk_bytes), next, title_of(target.ref)});
    }
    if (targets.size() > shortlist) table.row({"", "", number(targets.size() - shortlist) + " more; -v lists them"});
    table.row({{byte_size(total), Tone::bold}, "", {"total, in " + counted(targets.size(), "target"), Tone::bold}});
    for (const TargetStatus& target : targets) {
        if (target.blocked) show_in_full(target);
    }
    out().line();
    table.print(out());
}

std::string freed(const proto::Summary& summary) {
    const std::string text =
        fmt::format("deleted {}, freed {}", counted(summary.deleted, "item"), byte_size(summary.disk_bytes_freed));
    return summary.waiting == 0 ? text : fmt::format("{}, held {}", text, byte_size(summary.disk_bytes_waiting));
}

void show_sweep(const proto::PastSweep& sweep, Detail detail) {
    constexpr std::size_t examples = 3;
    const proto::Outcome& outcome = sweep.outcome;
    const std::string& root = sweep.ref.root;
    out().say(out().paint(Tone::bold, local_time(sweep.time)) + "  ", out().paint(Tone::bold, title_of(sweep.ref)));
    Table table("<<");
    const auto row = [&](const char* name, std::string text) { table.row({{name, Tone::dim}, std::move(text)}); };
    row("sweep", (sweep.id ? inert(*sweep.id) + ", by " : "by ") + inert(sweep.by));
    row("result", (outcome.summary.blocked > 0 ? "blocked; " : "") + freed(outcome.summary));
    if (outcome.ending && outcome.ending->stopped)
        row("", fmt::format("stopped early ({})", token(*outcome.ending->stopped)));
    if (const auto& early = sweep.freed_early) {
        row("held", fmt::format("freed early at {}, by {}", local_time(early->time), inert(early->by)));
    } else if (outcome.waits_until) {
        row("held", sweep.undoable ? "can be undone until " + local_time(*outcome.waits_until) : "no longer waits");
    }
    const char* name = "reasons";
    for (const proto::ReasonCount& each : outcome.reasons) {
        if (each.deleted > 0)
            row(std::exchange(name, ""), fmt::format("{} {}", number(each.deleted), token(each.reason)));
        if (each.action == Action::blocked)
            row(std::exchange(name, ""), fmt::format("{} {}", number(each.count), token(each.reason)));
    }
    for (const proto::ItemFailure& failure : outcome.failures)
        row("failed", out().paint(Tone::red, shortened(failure.error, root)));
    const std::size_t shown =
        detail == Detail::summary ? std::min(examples, sweep.records.size()) : sweep.records.size();
    for (std::size_t position = 0; position < shown; ++position) {
        const proto::Item& item = sweep.records[position];
        row(position == 0 ? "deleted" : "", fmt::format("{} {}", token(item.kind), name_of_item(item, root)));
    }
    if (shown < sweep.records.size())
        row("", fmt::format("... and {} more; -v lists them", number(sweep.records.size() - shown)));
    if (sweep.records_omitted > 0)
        row("", "... and " + number(sweep.records_omitted) + " that the history does not name");
    table.print(out());
    if (detail == Detail::summary || !outcome.settings) return;
    out().line();
    show_reasons(out(), outcome.reasons);
    show_settings(out(), *outcome.settings, root);
}

} // namespace

void show_status(const proto::Status& status, Detail detail) {
    constexpr std::size_t most_in_full = 3;
    out().line(fmt::format("awagcd {} (pid {}), schedule {}, every {}", inert(status.version), status.pid,
                           token(status.schedule), format_duration(status.interval)));
    if (status.config_error) {
        out().line(out().paint(Tone::red, "The config is invalid, so the schedule is paused:"));
        out().say("  ", shortened(*status.config_error));
    }
    show_warnings(out(), status.warnings, "", detail);
    for (const std::string& folder : status.following) out().line("Following " + shortened(folder));
    if (status.waiting.waiting_count > 0) out().say("", "Holding " + waiting_text(status.waiting));
    if (status.targets.empty()) out().line("No targets; `awagc-client add` in a project enrols it.");
    if (status.targets.size() > most_in_full && detail == Detail::summary) return show_many(status.targets);
    std::ranges::for_each(status.targets, show_in_full);
}

void show_event(const proto::Event& event) {
    const std::string lead = fmt::format("{}  {:<9} ", local_time(event.time), token(event.event));
    if (!event.target) {
        const auto problem = event.config.value_or(proto::ConfigChange()).config_error;
        return out().say(lead, problem ? "invalid: " + shortened(*problem) : "read anew");
    }
    const TargetStatus& target = *event.target;
    std::string text = title_of(target.ref);
    if (event.summary) text += ": " + freed(*event.summary);
    if (event.by) text += ", by " + inert(*event.by);
    if (event.event == proto::EventType::planned) text += ": " + reclaimable(target);
    if (target.blocked)
        text += fmt::format("; {}: {}", since(*target.blocked), cause_of(*target.blocked, target.ref.root));
    out().say(lead, text);
}

void show_history(const proto::History& history, Detail detail) {
    if (history.sweeps.empty()) out().line("No sweeps to list.");
    for (const proto::PastSweep& sweep : history.sweeps) {
        if (&sweep != &history.sweeps.front()) out().line();
        show_sweep(sweep, detail);
    }
}

} // namespace awagc::client
