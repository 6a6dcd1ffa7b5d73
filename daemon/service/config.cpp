#include "daemon/service/config.hpp"

#include "daemon/gc/quantities.hpp"
#include "proto/text.hpp"

#include <algorithm>

namespace awagc::service {

Schedule schedule_named(std::string_view text) {
    const std::string name = lower(trim(text));
    if (name == "auto") return Schedule::automatic;
    return name == "manual" ? Schedule::manual : Schedule::unset;
}

const rules::Rule& Config::rule(const std::string& name) const {
    const auto found = std::ranges::find(rules, name, &rules::Rule::name);
    if (found != rules.end()) return *found;
    std::string names;
    for (const rules::Rule& known : rules) names += (names.empty() ? "; it has " : ", ") + known.name;
    throw Failure(Exit::not_found, "the config has no rule named " + name + names);
}

Config config_from(const os::TomlNode& file, const std::string& home) {
    Config config;
    for (const os::TomlNode& node : file.members()) {
        if (node.key == "schedule") {
            config.schedule = {.value = schedule_named(node.text), .source = node.where};
            if (config.schedule.value == Schedule::unset) node.reject(R"(schedule must be "manual" or "auto")");
        } else if (node.key == "interval") {
            config.interval = {.value = gc::duration_in(node), .source = node.where};
        } else if (node.key == "agents") {
            config.agents.apply_ours(node);
        } else if (node.key == "rule") {
            config.rules = rules::read_rules(node, home);
        } else {
            node.reject(node.key + " is not a key of this file, which has schedule, interval, [agents] and [[rule]]");
        }
    }
    return config;
}

Config ConfigFile::read() {
    const os::Stamp stamp = stamp_now();
    try {
        const auto file = os::read_toml(path_);
        Config config = file ? config_from(*file, home_) : Config();
        remember(stamp, {.schedule = config.schedule.value, .interval = config.interval.value});
        return config;
    } catch (const Failure& failure) {
        Gist last = gist();
        last.problem = failure.what();
        remember(stamp, last);
        throw Failure(Exit::bad_config, failure.what());
    }
}

void ConfigFile::refresh() {
    try {
        read();
    } catch (const Failure&) { // NOLINT(bugprone-empty-catch): the gist has it
    }
}

os::Stamp ConfigFile::stamp_now() const { return os::peek(path_).value_or(os::Stat()).stamp(); }

void ConfigFile::remember(const os::Stamp& stamp, const Gist& gist) {
    std::unique_lock lock(mutex_);
    const bool differs = stamp_ && (stamp_ != stamp || gist_ != gist);
    stamp_ = stamp;
    gist_ = gist;
    lock.unlock();
    if (differs) changed_();
}

bool ConfigFile::is_current() const {
    const os::Stamp stamp = stamp_now();
    const std::scoped_lock lock(mutex_);
    return stamp_ == stamp;
}

ConfigFile::Gist ConfigFile::gist() const {
    const std::scoped_lock lock(mutex_);
    return gist_;
}

} // namespace awagc::service
