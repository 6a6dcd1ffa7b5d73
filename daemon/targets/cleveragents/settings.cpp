#include "daemon/targets/cleveragents/settings.hpp"

#include "base/quantities.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <fmt/format.h>

namespace awagc::cleveragents {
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

constexpr std::string_view schedule_variable = "CLEVERAGENTS_CLEANUP_SCHEDULE";
constexpr std::string_view sandbox_cleanup_variable = "CLEVERAGENTS_SANDBOX_CLEANUP";

[[noreturn]] void reject(const gc::Source& source, std::string_view name, std::string_view text,
                         std::string_view wanted) {
    throw Failure(Exit::bad_config, fmt::format(R"({}{} is "{}", but must be {})",
                                                source.where == name ? "" : source.where + ": ", name, text, wanted));
}

template <class Value, class Member>
std::size_t row_where(Member member, const Value& value) {
    return static_cast<std::size_t>(std::ranges::find(table, value, member) - table.begin());
}

} // namespace

Settings::Settings() {
    for (std::size_t row = 0; row < table.size(); ++row) limits_.at(row).value = table.at(row).usual;
}

std::vector<std::string_view> Settings::variables() {
    std::vector<std::string_view> names{schedule_variable, sandbox_cleanup_variable};
    for (const Row& row : table) names.push_back(row.variable);
    return names;
}

void Settings::set_limit(std::size_t row, std::string_view text, const gc::Source& source, std::string_view name) {
    const auto number = whole_number(text);
    if (lower(trim(text)) != "never" && (!number || *number < table.at(row).least)) {
        reject(source, name, text, fmt::format(R"(a whole number of at least {}, or "never")", table.at(row).least));
    }
    limits_.at(row) = {.value = number, .source = source};
}

void Settings::set_schedule(std::string_view text, const gc::Source& source, std::string_view name) {
    const auto schedule = from_token<Schedule>(lower(trim(text)));
    if (!schedule) reject(source, name, text, R"("manual" or "auto")");
    // A file can come with a cloned repository, so only a variable turns the schedule on.
    const bool counts = schedule == Schedule::manual || source.origin != gc::Source::Origin::file;
    if (counts && schedule_.value != Schedule::manual) schedule_ = {schedule, source};
}

void Settings::set_sandbox_cleanup(std::string_view text, const gc::Source& source, std::string_view name) {
    std::string value = lower(trim(text));
    std::ranges::replace(value, '-', '_');
    if (value != "manual" && value != "on_apply" && value != "on_terminal") {
        reject(source, name, text, R"("manual", "on_apply" or "on_terminal")");
    }
    if (!sandboxes_are_manual()) sandbox_cleanup_ = {value, source};
}

void Settings::apply_ours(const os::TomlNode& section) {
    for (const os::TomlNode& node : section.members()) {
        const std::size_t row = row_where(&Row::name, node.key);
        if (row == table.size()) {
            std::string names;
            for (const Row& known : table) names.append(names.empty() ? "" : ", ").append(known.name);
            node.reject(node.key + " is not a key of [agents], which has " + names);
        }
        set_limit(row, node.text, gc::Source::file(node.where), node.key);
    }
}

void Settings::apply_theirs(const os::TomlNode& file) { apply_theirs(file, ""); }

void Settings::apply_theirs(const os::TomlNode& table_node, const std::string& prefix) {
    for (const os::TomlNode& node : table_node.children) {
        std::string key = prefix + node.key;
        std::ranges::replace(key, '-', '_');
        const std::size_t row = std::min(row_where(&Row::their_key, key), row_where(&Row::name, key));
        if (row < table.size() && !key.empty()) {
            set_limit(row, node.text, gc::Source::file(node.where), prefix + node.key);
        } else if (key == "cleanup_schedule") {
            set_schedule(node.text, gc::Source::file(node.where), key);
        } else if (key == "sandbox.cleanup") {
            set_sandbox_cleanup(node.text, gc::Source::file(node.where), key);
        } else if (node.type == os::TomlNode::Type::table) {
            apply_theirs(node, key + ".");
        }
    }
}

void Settings::apply(const Environment& environment) {
    for (std::size_t row = 0; row < table.size(); ++row) {
        const auto found = environment.find(table.at(row).variable);
        if (found != environment.end()) set_limit(row, found->second, gc::Source::variable(found->first), found->first);
    }
    for (const auto& [name, set] : {std::pair(schedule_variable, &Settings::set_schedule),
                                    std::pair(sandbox_cleanup_variable, &Settings::set_sandbox_cleanup)}) {
        if (const auto value = lookup(environment, name))
            (this->*set)(*value, gc::Source::variable(std::string(name)), name);
    }
}

void Settings::keep_more(const Environment& enrolled) {
    Settings recorded = *this;
    recorded.apply(enrolled);
    for (std::size_t row = 0; row < table.size(); ++row) {
        auto& asked = limits_.at(row);
        const auto& [count, source] = recorded.limits_.at(row);
        const bool keeps_more = asked.value && (!count || count > asked.value);
        if (keeps_more && asked.source.origin != gc::Source::Origin::variable) asked = {count, source.as_enrolled()};
    }
    schedule_ = recorded.schedule_;
    sandbox_cleanup_ = recorded.sandbox_cleanup_;
}

std::optional<Duration> Settings::max_age(Kind kind) const {
    const std::size_t row = row_where(&Row::kind, kind);
    const auto count = limits_.at(row).value;
    if (!count) return std::nullopt;
    return std::max(times(*count, table.at(row).unit), floor());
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
    settings.push_back({"cleanup_schedule", std::string(token(schedule_.value.value_or(Schedule::manual))),
                        schedule_.source, gc::Setting::Role::schedule});
    if (!sandbox_cleanup_.value.empty())
        settings.push_back({"sandbox.cleanup", sandbox_cleanup_.value, sandbox_cleanup_.source});
    if (floor_) {
        settings.push_back({.name = "older_than",
                            .value = format_duration(floor_->value),
                            .source = floor_->source,
                            .governs = {sandbox_too_recent, checkpoint_too_recent, session_too_recent, log_too_recent,
                                        backup_too_recent}});
    }
    return settings;
}

} // namespace awagc::cleveragents
