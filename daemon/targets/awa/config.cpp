#include "daemon/targets/awa/config.hpp"

#include "base/paths.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <fmt/format.h>

namespace awagc::awa {
namespace {

using os::TomlNode;

gc::Sourced<Duration> duration_in(const TomlNode& node) {
    const auto value = node.type == TomlNode::Type::string ? parse_simple_duration(node.text) : std::nullopt;
    if (!value) {
        node.reject(fmt::format(R"({} is "{}", which is no duration: write a whole number and d, h, m or s in quotes, )"
                                R"(such as "14d", up to "106751d")",
                                node.key, node.text));
    }
    return {.value = *value, .source = gc::Source::file(node.where)};
}

gc::Sourced<std::int64_t> count_in(const TomlNode& node) {
    const auto value = node.type == TomlNode::Type::integer ? whole_number(node.text) : std::nullopt;
    if (!value) node.reject(node.key + " must be a whole number, 0 or more, without quotes");
    return {.value = *value, .source = gc::Source::file(node.where)};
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

void apply_flags(const proto::Flags& flags, Policy& policy) {
    using gc::Source;
    if (flags.keep_last) policy.keep_last = {*flags.keep_last, Source::flag("--keep-last")};
    if (flags.max_size) policy.max_size = static_cast<std::uint64_t>(*flags.max_size);
    if (flags.committed) policy.committed = {true, Source::flag("--committed")};
    if (flags.runs_only) policy.only = {Kind::run, Source::flag("--runs-only")};
    if (flags.checkpoints_only) policy.only = {Kind::checkpoint, Source::flag("--checkpoints-only")};
    if (flags.blobs_only) policy.only = {Kind::blob, Source::flag("--blobs-only")};
    if (!flags.older_than) return;
    policy.older_than = {*flags.older_than, Source::flag("--older-than")};
    for (const auto& [kind, window] :
         {std::pair(Kind::run, &policy.keep_runs_for), std::pair(Kind::restore, &policy.keep_restores_for)}) {
        if (*flags.older_than < window->value && !policy.filters(kind)) {
            policy.warnings.push_back(fmt::format("--older-than shortens the {} window from {} to {}", token(kind),
                                                  format_duration(window->value), format_duration(*flags.older_than)));
        }
        *window = *policy.older_than;
    }
}

/// Takes over what keeps more in `enrolled`, unless a flag of the request has said otherwise.
void keep_more(const Policy& enrolled, Policy& policy) {
    const auto raise = [](const auto& recorded, auto& asked) {
        if (asked.source.origin == gc::Source::Origin::flag || recorded.value <= asked.value) return;
        asked = {recorded.value, recorded.source.as_enrolled()};
    };
    const auto add = [](const auto& recorded, auto& asked) {
        if (recorded && !asked) asked = {recorded->value, recorded->source.as_enrolled()};
    };
    raise(enrolled.keep_last, policy.keep_last);
    raise(enrolled.keep_runs_for, policy.keep_runs_for);
    raise(enrolled.keep_restores_for, policy.keep_restores_for);
    raise(enrolled.committed, policy.committed);
    add(enrolled.older_than, policy.older_than);
    add(enrolled.only, policy.only);
}

gc::Setting window(std::string name, const gc::Sourced<Duration>& limit, std::vector<Reason> governs) {
    return {.name = std::move(name),
            .value = format_duration(limit.value),
            .source = limit.source,
            .role = gc::Setting::Role::retention,
            .keeps = limit.value.count(),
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
        } else if (!std::ranges::contains(not_ours, section.key)) {
            section.reject(section.key + " is not one of awa's sections; retention settings go under [gc]");
        }
    }
}

Policy read_policy(const std::string& root, const Options& options) {
    Policy policy;
    for (const char* name : {"awa.toml", ".awa/config.toml"}) {
        if (const auto file = os::read_toml(join(root, name))) apply_config(*file, policy);
    }
    Policy enrolled = policy;
    if (const auto& path = options.flags.config) {
        const auto file = os::read_toml(*path);
        if (!file) throw Failure(Exit::not_found, "--config names " + *path + ", which does not exist");
        apply_config(*file, policy);
        enrolled = policy;
    } else if (const auto& recorded = options.enrolled_flags.config) {
        // If it has vanished, the limits that fall back are noticed as a tightened policy.
        if (const auto file = os::read_toml(*recorded)) apply_config(*file, enrolled);
    }
    apply_flags(options.flags, policy);
    apply_flags(options.enrolled_flags, enrolled);
    keep_more(enrolled, policy);
    policy.compatible = options.compatible;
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
        window("gc.keep_runs_for", policy.keep_runs_for, {run_too_recent, run_expired}),
        window("gc.keep_restores_for", policy.keep_restores_for,
               {restore_too_recent, restore_expired, blob_referenced, blob_unreachable}),
        {.name = "locks.timeout",
         .value = format_duration(policy.lock_timeout.value),
         .source = policy.lock_timeout.source},
    };
    if (policy.older_than) settings.push_back(window("older_than", *policy.older_than, {checkpoint_too_recent}));
    if (policy.max_size) {
        settings.push_back({"max_size",
                            byte_size(*policy.max_size),
                            gc::Source::flag("--max-size"),
                            gc::Setting::Role::retention,
                            static_cast<std::int64_t>(*policy.max_size),
                            {checkpoint_expired, checkpoint_within_keep_last}});
    }
    if (policy.committed.value) {
        settings.push_back({.name = "committed",
                            .value = "true",
                            .source = policy.committed.source,
                            .governs = {checkpoint_not_committed, run_not_committed, git_unavailable}});
    }
    if (policy.only) {
        settings.push_back({.name = "only",
                            .value = std::string(token(policy.only->value)) + 's',
                            .source = policy.only->source,
                            .governs = {subsystem_filtered}});
    }
    return settings;
}

} // namespace awagc::awa
