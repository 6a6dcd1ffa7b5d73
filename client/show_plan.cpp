#include "client/show.hpp"

#include "proto/rpc.hpp"
#include "proto/text.hpp"

#include <fmt/core.h>
#include <set>

namespace awagc::client {
namespace {

bool is_shown(std::size_t position, Detail detail) { return detail == Detail::every_item || position < shortlist; }

void show_reasons(Terminal& to, const Json& target) {
    if (target.at("reasons").empty()) return;
    constexpr std::size_t width_with_explanations = 120;
    Table table("<<<>><");
    table.heading({"KIND", "ACTION", "REASON", "COUNT", "SPACE"});
    for (const Json& row : target.at("reasons")) {
        const ReasonInfo& reason = reason_of(row);
        table.row({text_of(row, "kind"),
                   {text_of(row, "action"), tone_of(reason)},
                   text_of(row, "reason"),
                   number(row.at("count")),
                   byte_size(row.at("disk_bytes")),
                   {std::string(to.width() < width_with_explanations ? "" : reason.explanation), Tone::dim}});
    }
    table.print(to);
    to.line();
}

void show_every_item(Terminal& to, const Batches& batches) {
    each_candidate(batches, [&](const Json& candidate) {
        const ReasonInfo& reason = reason_of(candidate);
        const std::string message = text_of(candidate, "message");
        to.line(fmt::format("  {} {:<27} {:>10}  {}{}",
                            to.paint(tone_of(reason), fmt::format("{:<7}", text_of(candidate, "action"))), reason.token,
                            byte_size(candidate.at("disk_bytes")), name_of_candidate(candidate),
                            message == reason.explanation ? "" : "  (" + message + ")"));
    });
    if (!batches.empty()) to.line();
}

/// Lists the candidates that `fits` picks, and returns their reasons.
std::set<Reason> show_some(Terminal& to, const Batches& batches, Detail detail, bool (*fits)(Verdict)) {
    std::set<Reason> reasons;
    std::size_t count = 0;
    each_candidate(batches, [&](const Json& candidate) {
        const ReasonInfo& reason = reason_of(candidate);
        if (!fits(reason.verdict)) return;
        reasons.insert(reason.reason);
        if (!is_shown(count++, detail)) return;
        const std::string name = name_of_candidate(candidate);
        const std::string message = text_of(candidate, "message");
        to.line(fmt::format("  {} {}", to.paint(tone_of(reason), reason.token),
                            message.starts_with(name) ? message : name + ": " + message));
    });
    show_remainder(to, count, detail);
    return reasons;
}

} // namespace

std::string verdict_on(const Json& target) {
    const Json& summary = target.at("summary");
    const bool dry_run = target.at("dry_run");
    const std::uint64_t count = summary.at(dry_run ? "planned_delete" : "deleted");
    const std::string space = byte_size(summary.at(dry_run ? "disk_bytes_planned" : "disk_bytes_deleted"));
    if (summary.at("blocked") != 0 && (dry_run || count == 0)) {
        return dry_run ? "Blocked: a sweep would delete nothing." : "Blocked: nothing was deleted.";
    }
    if (summary.at("planned_delete") == 0 && summary.at("failed") == 0) return "Nothing to delete.";
    if (dry_run) return fmt::format("A sweep would delete {} and free {}.", counted(count, "item"), space);
    std::string verdict = fmt::format("Deleted {} and freed {}.", counted(count, "item"), space);
    if (summary.at("failed") != 0) verdict += fmt::format(" {} failed.", number(summary.at("failed")));
    if (target.at("stopped").is_null()) return verdict;
    return verdict +
           fmt::format(" Stopped early ({}) with {} left; the next sweep does the rest.",
                       target.at("yielded") == true ? "yielded to a waiting writer" : text_of(target, "stopped"),
                       counted(target.at("remaining"), "item"));
}

void each_candidate(const Batches& batches, const std::function<void(const Json&)>& visit) {
    for (const std::string& batch : batches)
        rpc::each_item(batch, [&](std::string_view item) { visit(parse_json(item)); });
}

std::string name_of_candidate(const Json& candidate) {
    return text_of(candidate, candidate.at("kind") == "session" && candidate.contains("id") ? "id" : "path");
}

void show_remainder(Terminal& to, std::size_t total, Detail detail, std::size_t shown) {
    if (detail == Detail::every_item || total <= shown) return;
    to.line(fmt::format("  ... and {} more; -v lists them", number(total - shown)));
}

void show_settings(Terminal& to, const Json& settings) {
    Table table("<<<");
    for (const Json& setting : settings) {
        table.row({text_of(setting, "name"), text_of(setting, "value"), {text_of(setting, "source"), Tone::dim}});
    }
    table.print(to);
}

void show_conclusion(Terminal& to, const Json& target, const Batches& batches, Detail detail) {
    const auto blocks = [](Verdict verdict) { return verdict == Verdict::busy || verdict == Verdict::damaged; };
    if (target.at("summary").at("blocked") != 0) {
        for (const Reason reason : show_some(to, batches, detail, blocks))
            to.line(fmt::format("  {}", about(reason).remedy));
    }
    for (std::size_t position = 0; const Json& failure : target.at("failures")) {
        if (is_shown(position++, detail))
            to.line(fmt::format("  {} {}", to.paint(Tone::red, "failed:"), text_of(failure, "error")));
    }
    show_remainder(to, target.at("failures").size(), detail);
    for (const Json& warning : target.at("warnings")) {
        to.line(fmt::format("  {} {}", to.paint(Tone::yellow, "warning:"), inert(warning.get<std::string>())));
    }
    to.line("  " + to.paint(Tone::bold, verdict_on(target)));
}

void show_target(Terminal& to, const Json& target, const Batches& batches, Detail detail) {
    to.line(to.paint(Tone::bold, title_of(target)));
    if (target.contains("settings")) {
        show_settings(to, target.at("settings"));
        to.line();
    }
    if (detail == Detail::every_item) show_every_item(to, batches);
    show_reasons(to, target);
    if (detail == Detail::summary)
        show_some(to, batches, detail, [](Verdict verdict) { return verdict == Verdict::held; });
    show_conclusion(to, target, batches, detail);
    if (!target.contains("schedule")) return;
    to.line(fmt::format("  Enrolled: the schedule {} it, first {}.",
                        target.at("schedule") == "auto" ? "sweeps" : "only plans", when(target, "next_run_at")));
}

void show_enrolled(const Json& result) {
    const auto is_manual = [](const Json& target) { return text_of(target, "schedule") == "manual"; };
    if (result.at("already_enrolled") != 0) {
        out().line(fmt::format("\nLeft {} as enrolled; `awagc-client add DIR` records one anew.",
                               counted(result.at("already_enrolled"), "target")));
    }
    out().line(fmt::format("\nThe schedule runs every {}.", text_of(result, "interval")));
    if (std::ranges::none_of(result.at("targets"), is_manual)) return;
    out().line(fmt::format("Under manual it deletes nothing. To have it sweep, run `awagc-client service install`, or "
                           "put\nschedule = \"auto\" in {}. An explicit manual anywhere wins.",
                           text_of(result, "config")));
}

void show_withdrawn(const Json& result) {
    for (const Json& target : result.at("targets")) out().line("Withdrew " + title_of(target));
}

} // namespace awagc::client
