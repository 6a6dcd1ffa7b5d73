#pragma once

#include "base/time.hpp"
#include "daemon/gc/setting.hpp"
#include "daemon/os/toml.hpp"

namespace awagc::rules {

/// One `[[rule]]` of the user's config.
struct Rule {
    std::string name;

    std::string root;
    std::string match;
    std::optional<Duration> older_than;
    std::int64_t keep_last = 0;
    std::optional<std::uint64_t> max_size;
    Duration min_age = std::chrono::hours(1);
    bool keeps_unsaved_work = true;
    /// The keys that are given, and `min_age` in any case.
    std::vector<gc::Setting> settings;
};

/// Takes the symlinks out of the rule's root. Unlike reading the rules, that waits for the root's file system.
Rule resolved(Rule rule, const std::string& home);

/// Throws an invalid-config `Failure` that names the line.
std::vector<Rule> read_rules(const os::TomlNode& array, const std::string& home);

} // namespace awagc::rules
