#include "daemon/targets/agents/settings.hpp"

#include "daemon/gc/quantities.hpp"
#include "proto/text.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace awagc::agents {
namespace {

using namespace std::chrono_literals;
using enum Reason;

struct Row {
    Kind kind;
    std::string_view name;
    std::string_view variable;
    std::string_view their_key;
    std::int64_t usual;
    std::int64_t least;
    Duration unit; ///< Zero for a count.
    std::array<Reason, 2> governs;
};

constexpr std::array<Row, 5> table{{
    {Kind::sandbox,
     "cleanup_sandbox_max_age_hours",
     "CLEVERAGENTS_CLEANUP_SANDBOX_MAX_AGE_HOURS",
     "",
     48,
     1,
     1h,
     {sandbox_too_recent, sandbox_stale}},
    {Kind::checkpoint,
     "cleanup_checkpoint_max_per_plan",
     "CLEVERAGENTS_CHECKPOINT_MAX",
     "sandbox.checkpoint.max_per_plan",
     50,
     2,
     0h,
     {checkpoint_within_keep_last, checkpoint_excess}},
    {Kind::session,
     "cleanup_session_inactivity_days",
     "CLEVERAGENTS_CLEANUP_SESSION_INACTIVITY_DAYS",
     "",
     30,
     1,
     24h,
     {session_too_recent, session_inactive}},
    {Kind::log,
     "cleanup_log_retention_days",
     "CLEVERAGENTS_LOG_RETENTION_DAYS",
     "core.log.retention_days",
     30,
     1,
     24h,
     {log_too_recent, log_expired}},
    {Kind::backup,
     "cleanup_backup_retention_days",
     "CLEVERAGENTS_BACKUP_RETENTION_DAYS",
     "core.backup.retention_days",
     7,
     1,
     24h,
     {backup_too_recent, backup_expired}},
}};

template <class Value, class Member>
std::size_t row_where(Member member, const Value& value) {
    return static_cast<std::size_t>(std::ranges::find(table, value, member) - table.begin());
}

} // namespace

Settings::Settings() {
    for (std::size_t row = 0; row < table.size(); ++row) limits_.at(row).value = table.at(row).usual;
}

void Settings::set(std::size_t row, std::string_view text, const std::string& source, std::string_view name) {
    const auto number = whole_number(text);
    if (lower(trim(text)) != "never" && (!number || *number < table.at(row).least)) {
        throw Failure(Exit::bad_config,
                      fmt::format(R"({}{} is "{}", but must be a whole number of at least {}, or "never")",
                                  source == name ? "" : source + ": ", name, text, table.at(row).least));
    }
    limits_.at(row) = {.value = number, .source = source};
}

void Settings::apply_ours(const os::TomlNode& section) {
    for (const os::TomlNode& node : section.members()) {
        const std::size_t row = row_where(&Row::name, node.key);
        if (row == table.size()) {
            std::string names;
            for (const Row& known : table) names.append(names.empty() ? "" : ", ").append(known.name);
            node.reject(node.key + " is not a key of [agents], which has " + names);
        }
        set(row, node.text, node.where, node.key);
    }
}

void Settings::apply_theirs(const os::TomlNode& file) { apply_theirs(file, ""); }

void Settings::apply_theirs(const os::TomlNode& table_node, const std::string& prefix) {
    for (const os::TomlNode& node : table_node.children) {
        std::string key = prefix + node.key;
        std::ranges::replace(key, '-', '_');
        const std::size_t row = std::min(row_where(&Row::their_key, key), row_where(&Row::name, key));
        if (row < table.size() && !key.empty()) {
            set(row, node.text, node.where, prefix + node.key);
        } else if (node.type == os::TomlNode::Type::table) {
            apply_theirs(node, key + ".");
        }
    }
}

void Settings::apply(const Environment& environment) {
    for (std::size_t row = 0; row < table.size(); ++row) {
        const auto found = environment.find(table.at(row).variable);
        if (found != environment.end()) set(row, found->second, found->first, found->first);
    }
    if (const auto value = lookup(environment, schedule_variable)) {
        schedule_ = {.value = lower(trim(*value)), .source = std::string(schedule_variable)};
        if (schedule_.value == "manual" || schedule_.value == "auto") return;
        throw Failure(Exit::bad_config,
                      fmt::format(R"({} is "{}", but must be "manual" or "auto")", schedule_variable, *value));
    }
}

std::optional<Duration> Settings::max_age(Kind kind) const {
    const std::size_t row = row_where(&Row::kind, kind);
    const auto count = limits_.at(row).value;
    if (!count) return std::nullopt;
    return std::max(gc::times(*count, table.at(row).unit), floor_.value_or(Duration::zero()));
}

std::optional<std::int64_t> Settings::checkpoints_per_plan() const {
    return limits_.at(row_where(&Row::kind, Kind::checkpoint)).value;
}

std::vector<gc::Setting> Settings::list() const {
    std::vector<gc::Setting> settings;
    for (std::size_t row = 0; row < table.size(); ++row) {
        const auto& [count, source] = limits_.at(row);
        settings.push_back({.name = std::string(table.at(row).name),
                            .value = count ? std::to_string(*count) : "never",
                            .source = source,
                            .role = gc::Setting::Role::retention,
                            .keeps = count.value_or(INT64_MAX),
                            .governs = {table.at(row).governs.begin(), table.at(row).governs.end()},
                            .variable = std::string(table.at(row).variable)});
    }
    settings.push_back({.name = "cleanup_schedule", .value = schedule_.value, .source = schedule_.source});
    if (floor_) {
        settings.push_back({.name = "older_than",
                            .value = gc::format_duration(*floor_),
                            .source = "--older-than",
                            .governs = {sandbox_too_recent, checkpoint_too_recent, session_too_recent, log_too_recent,
                                        backup_too_recent}});
    }
    return settings;
}

} // namespace awagc::agents
