#include "daemon/targets/awa/config.hpp"

#include "daemon/gc/quantities.hpp"
#include "proto/paths.hpp"
#include "proto/text.hpp"

#include <algorithm>
#include <array>
#include <fmt/core.h>

namespace awagc::awa {
namespace {

using os::TomlNode;

gc::Sourced<Duration> duration_in(const TomlNode& node) {
    const auto value = node.type == TomlNode::Type::string ? gc::parse_awa_duration(node.text) : std::nullopt;
    if (!value) {
        node.reject(fmt::format(R"({} is "{}", which is no duration: write a whole number and d, h, m or s in quotes, )"
                                R"(such as "14d", up to "106751d")",
                                node.key, node.text));
    }
    return {.value = *value, .source = node.where};
}

gc::Sourced<std::int64_t> count_in(const TomlNode& node) {
    const auto value = node.type == TomlNode::Type::integer ? whole_number(node.text) : std::nullopt;
    if (!value) node.reject(node.key + " must be a whole number, 0 or more, without quotes");
    return {.value = *value, .source = node.where};
}

void apply_gc(const TomlNode& node, Policy& policy) {
    if (node.key == "keep_last_checkpoints") {
        policy.keep_last = count_in(node);
    } else if (node.key == "keep_runs_for") {
        policy.keep_runs_for = duration_in(node);
    } else if (node.key == "keep_restores_for") {
        policy.keep_restores_for = duration_in(node);
    } else {
        node.reject(node.key + " is not a key of [gc], which has keep_last_checkpoints, keep_runs_for and "
                               "keep_restores_for");
    }
}

gc::Setting window(std::string name, const gc::Sourced<Duration>& configured, const Policy& policy,
                   std::vector<Reason> governs) {
    const Duration value = policy.older_than.value_or(configured.value);
    return {.name = std::move(name),
            .value = gc::format_duration(value),
            .source = policy.older_than ? "--older-than" : configured.source,
            .role = gc::Setting::Role::retention,
            .keeps = value.count(),
            .governs = std::move(governs)};
}

} // namespace

void apply_config(const TomlNode& file, Policy& policy) {
    static constexpr auto not_ours =
        std::to_array<std::string_view>({"scope", "history", "hashing", "checkpoint", "run", "diff", "ui"});
    for (const TomlNode& section : file.members()) {
        if (section.key == "gc") {
            for (const TomlNode& node : section.members()) apply_gc(node, policy);
        } else if (section.key == "locks") {
            for (const TomlNode& node : section.members()) {
                if (node.key != "timeout") node.reject(node.key + " is not a key of [locks], which has only timeout");
                policy.lock_timeout = duration_in(node);
            }
        } else if (std::ranges::find(not_ours, section.key) == not_ours.end()) {
            section.reject(section.key + " is not one of awa's sections; retention settings go under [gc]");
        }
    }
}

Policy read_policy(const std::string& root, const Options& options) {
    Policy policy;
    for (const char* name : {"awa.toml", ".awa/config.toml"}) {
        if (const auto file = os::read_toml(join(root, name))) apply_config(*file, policy);
    }
    if (!options.config.empty()) {
        const auto file = os::read_toml(options.config);
        if (!file) throw Failure(Exit::not_found, "--config names " + options.config + ", which does not exist");
        apply_config(*file, policy);
    }
    if (options.keep_last) policy.keep_last = {.value = *options.keep_last, .source = "--keep-last"};
    policy.older_than = options.older_than;
    policy.committed = options.committed;
    policy.only = options.only;
    return policy;
}

std::vector<gc::Setting> settings_of(const Policy& policy) {
    using enum Reason;
    std::vector<gc::Setting> settings{
        {.name = "gc.keep_last_checkpoints",
         .value = std::to_string(policy.keep_last.value),
         .source = policy.keep_last.source,
         .role = gc::Setting::Role::retention,
         .keeps = policy.keep_last.value,
         .governs = {checkpoint_within_keep_last, checkpoint_expired, blob_referenced, blob_unreachable}},
        window("gc.keep_runs_for", policy.keep_runs_for, policy, {run_too_recent, run_expired}),
        window("gc.keep_restores_for", policy.keep_restores_for, policy,
               {restore_too_recent, restore_expired, blob_referenced, blob_unreachable}),
        {.name = "locks.timeout",
         .value = gc::format_duration(policy.lock_timeout.value),
         .source = policy.lock_timeout.source},
    };
    if (policy.older_than) settings.push_back(window("older_than", {}, policy, {checkpoint_too_recent}));
    if (policy.committed) {
        settings.push_back({.name = "committed",
                            .value = "true",
                            .source = "--committed",
                            .governs = {checkpoint_not_committed, run_not_committed, git_unavailable}});
    }
    if (policy.only) {
        const std::string kinds = std::string(token(*policy.only)) + 's';
        settings.push_back(
            {.name = "only", .value = kinds, .source = "--" + kinds + "-only", .governs = {subsystem_filtered}});
    }
    return settings;
}

std::vector<std::string> warnings_on(const Policy& policy) {
    std::vector<std::string> warnings;
    for (const auto& [kind, configured] :
         {std::pair(Kind::run, policy.keep_runs_for.value), std::pair(Kind::restore, policy.keep_restores_for.value)}) {
        if (!policy.older_than || *policy.older_than >= configured || policy.filters(kind)) continue;
        warnings.push_back(fmt::format("--older-than shortens the {} window from {} to {}", token(kind),
                                       gc::format_duration(configured), gc::format_duration(*policy.older_than)));
    }
    return warnings;
}

} // namespace awagc::awa
