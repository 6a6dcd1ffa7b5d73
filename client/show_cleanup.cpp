#include "client/show.hpp"

#include <fmt/core.h>

namespace awagc::client {
namespace {

constexpr auto kind_titles =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"sandbox", "Sandboxes"},
                                                                  {"checkpoint", "Checkpoints"},
                                                                  {"session", "Sessions"},
                                                                  {"log", "Logs"},
                                                                  {"backup", "Backups"}});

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
});

void show_counts(Terminal& to, const Json& target) {
    const bool dry_run = target.at("dry_run");
    for (const auto& [kind, title] : kind_titles) {
        std::uint64_t scanned = 0;
        std::uint64_t going = 0;
        std::uint64_t skipped = 0;
        for (const Json& row : target.at("reasons")) {
            if (row.at("kind") != kind) continue;
            const std::uint64_t count = row.at("count");
            scanned += count;
            if (disposable(reason_of(row).reason)) going += dry_run ? count : row.at("deleted").get<std::uint64_t>();
            if (reason_of(row).verdict == Verdict::held) skipped += count;
        }
        to.line(fmt::format("  {:<12} scanned={:<6} {}={:<6} skipped={}", title, scanned,
                            dry_run ? "to remove" : "removed", going, skipped));
    }
}

std::string remark_on(const Json& candidate) {
    const ReasonInfo& reason = reason_of(candidate);
    const std::string message = text_of(candidate, "message");
    if (!disposable(reason.reason)) return fmt::format("{}: {}", reason.token, message);
    const std::string age =
        reason.reason == Reason::checkpoint_excess ? "excess" : span(age_of(candidate, "time")) + " old";
    return message == reason.explanation ? age : age + "; " + message;
}

} // namespace

void show_cleanup(Terminal& to, const Json& target, const Batches& batches, Detail detail) {
    const bool dry_run = target.at("dry_run");
    to.line(to.paint(Tone::bold, dry_run ? "Cleanup Scan Results (dry-run)" : "Cleanup Complete"));
    to.line(fmt::format("\n  Mode: {}", dry_run ? "Dry-run" : "Purge"));
    show_counts(to, target);

    std::map<Verdict, std::string> lists;
    each_candidate(batches, [&](const Json& candidate) {
        lists[reason_of(candidate).verdict] += fmt::format("  [{}] {} ({})\n", text_of(candidate, "kind"),
                                                           name_of_candidate(candidate), remark_on(candidate));
    });
    if (!dry_run && detail == Detail::summary) lists.erase(Verdict::disposable);
    for (const auto& [verdict, heading] : {std::pair(Verdict::disposable, "Stale items found:"),
                                           {Verdict::held, "Skipped items:"},
                                           {Verdict::left_out, "Left for the next purge:"},
                                           {Verdict::wanted, "Kept items:"}}) {
        if (!lists[verdict].empty()) to.write(fmt::format("\n{}\n{}", to.paint(Tone::bold, heading), lists[verdict]));
    }
    to.line();
    show_conclusion(to, target, batches, detail);
}

void show_cleanup_settings(const Json& target) {
    out().line(out().paint(Tone::bold, "Cleanup Retention Policies") + '\n');
    Table table("<<<");
    for (const Json& setting : target.at("settings")) {
        const auto* known = std::ranges::find(setting_titles, text_of(setting, "name"), &SettingTitle::name);
        if (known == setting_titles.end()) continue;
        const std::string value = text_of(setting, "value");
        const std::string source = text_of(setting, "source");
        table.row({std::string(known->title),
                   value + std::string(value == "never" ? "" : known->unit),
                   {source == "default" ? "" : "(" + source + ")", Tone::dim}});
    }
    table.print(out());
}

} // namespace awagc::client
