#include "base/quantities.hpp"
#include "base/text.hpp"
#include "client/show/show.hpp"

#include "proto/batch.hpp"

#include <fmt/format.h>

namespace awagc::client {
namespace {

constexpr auto kind_titles = std::to_array<std::pair<Kind, std::string_view>>({
    {Kind::sandbox, "Sandboxes"},
    {Kind::checkpoint, "Checkpoints"},
    {Kind::session, "Sessions"},
    {Kind::log, "Logs"},
    {Kind::backup, "Backups"},
});

struct SettingTitle {
    std::string_view name;
    std::string_view title;
    std::string_view unit;
};
constexpr auto setting_titles = std::to_array<SettingTitle>({
    {"cleanup_sandbox_max_age_hours", "Sandbox max age:", " hours"},
    {"cleanup_checkpoint_max_per_plan", "Checkpoint max/plan:", ""},
    {"cleanup_session_inactivity_days", "Session inactivity:", " days"},
    {"cleanup_log_retention_days", "Log retention:", " days"},
    {"cleanup_backup_retention_days", "Backup retention:", " days"},
    {"cleanup_schedule", "Schedule:", ""},
    {"sandbox.cleanup", "Sandbox cleanup:", ""},
    {"older_than", "Nothing newer than:", ""},
});

void show_counts(Terminal& to, const proto::Outcome& outcome) {
    for (const auto& [kind, title] : kind_titles) {
        std::uint64_t scanned = 0;
        std::uint64_t going = 0;
        std::uint64_t skipped = 0;
        for (const proto::ReasonCount& row : outcome.reasons) {
            if (row.kind != kind) continue;
            scanned += row.count;
            if (disposable(row.reason)) going += outcome.dry_run ? row.count : row.deleted;
            if (about(row.reason).group == Group::held) skipped += row.count;
        }
        to.line(fmt::format("  {:<12} scanned={:<6} {}={:<6} skipped={}", title, scanned,
                            outcome.dry_run ? "to remove" : "removed", going, skipped));
    }
}

std::string remark_on(const proto::Candidate& item, std::string_view root) {
    const std::string message = shortened(item.message, root);
    if (!disposable(item.reason)) return fmt::format("{}: {}", token(item.reason), message);
    const std::string age = item.reason == Reason::checkpoint_excess
                                ? "excess"
                                : roughly(wall_clock() - item.time.value_or(Time())) + " old";
    return item.message == about(item.reason).explanation ? age : age + "; " + message;
}

} // namespace

void show_cleanup(Terminal& to, const proto::Outcomes& result, Candidates candidates, Detail detail) {
    const auto& target = result.all.targets.front();
    if (!target.body) return;
    const bool dry_run = target.body->dry_run;
    const std::string& root = target.ref.root;
    to.line(to.paint(Tone::bold, dry_run ? "Cleanup Scan Results (dry-run)" : "Cleanup Complete"));
    to.line(fmt::format("\n  Mode: {}", dry_run ? "Dry-run" : "Purge"));
    show_counts(to, *target.body);

    std::map<Group, std::string> lists;
    proto::each_candidate(candidates.front(), [&](const proto::Candidate& item) {
        const std::string name = item.id ? inert(*item.id) : shortened(item.path, root);
        lists[about(item.reason).group] +=
            to.wrapped(fmt::format("  [{}] ", token(item.kind)), fmt::format("{} ({})", name, remark_on(item, root)));
    });
    if (!dry_run && detail == Detail::summary) lists.erase(Group::disposable);
    for (const auto& [group, heading] : {std::pair(Group::disposable, "Stale items found:"),
                                         {Group::held, "Skipped items:"},
                                         {Group::left_out, "Left for the next purge:"},
                                         {Group::wanted, "Kept items:"}}) {
        if (!lists[group].empty()) to.write(fmt::format("\n{}\n{}", to.paint(Tone::bold, heading), lists[group]));
    }
    to.line();
    show_conclusion(to, *target.body, root, candidates.front(), detail);
}

void show_cleanup_settings(const proto::Policy& result) {
    const auto& target = result.all.targets.front();
    out().line(out().paint(Tone::bold, "Cleanup Retention Policies") + '\n');
    std::vector<proto::Setting> shown;
    const proto::TargetPolicy policy = target.body.value_or(proto::TargetPolicy());
    for (const auto& [name, value, source] : policy.settings) {
        const auto* known = std::ranges::find(setting_titles, name, &SettingTitle::name);
        if (known == setting_titles.end()) continue;
        shown.push_back({std::string(known->title), value + std::string(value == "never" ? "" : known->unit), source});
    }
    show_settings(out(), shown, target.ref.root);
}

} // namespace awagc::client
