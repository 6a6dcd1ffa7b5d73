#include "daemon/service/config.hpp"

#include "base/quantities.hpp"
#include "base/text.hpp"

#include <fmt/ranges.h>

namespace awagc::service {
namespace {

using os::TomlNode;

gc::Sourced<std::optional<std::vector<std::string>>> notify_in(const TomlNode& node) {
    if (node.type != TomlNode::Type::array)
        node.reject(R"(notify must be a list, such as ["program", "argument"] or [])");
    std::vector<std::string> command;
    command.reserve(node.children.size());
    for (const TomlNode& word : node.children) command.push_back(word.string());
    return {command, gc::Source::file(node.where)};
}

void read_section(const TomlNode& node, const TargetTypes& types, const std::string& home, Config& config) {
    std::string known = "schedule, interval, notify";
    for (const TargetType* type : types) {
        if (type->config_key.empty()) continue;
        known.append(", ").append(type->config_key);
        if (type->config_key != node.key) continue;
        type->check_config(node, home);
        config.sections.emplace(type->token, node);
        return;
    }
    node.reject(node.key + " is not a key of this file, which has " + known);
}

/// A person is told that the config is invalid in the way that it asks for, if that much of it can be read.
void salvage_notify(const std::optional<TomlNode>& file, Config& config) {
    try {
        for (const TomlNode& node : file.value_or(TomlNode()).children) {
            if (node.key == "notify") config.notify = notify_in(node);
        }
    } catch (const Failure&) { // NOLINT(bugprone-empty-catch): the last valid one stands
    }
}

} // namespace

const TomlNode* Config::section_of(const TargetType& type) const {
    const auto found = sections.find(type.token);
    return found == sections.end() ? nullptr : &found->second;
}

std::vector<gc::Setting> Config::settings() const {
    const std::string notifier = notify.value ? fmt::format("{}", fmt::join(*notify.value, " ")) : "the desktop";
    return {{"schedule", std::string(token(schedule.value.value_or(Schedule::manual))), schedule.source},
            {"interval", format_duration(interval.value), interval.source},
            {"notify", notifier.empty() ? "off" : notifier, notify.source}};
}

Config config_from(const TomlNode& file, const TargetTypes& types, const std::string& home) {
    Config config;
    for (const TomlNode& node : file.members()) {
        const auto source = gc::Source::file(node.where);
        if (node.key == "schedule") {
            config.schedule = {from_token<Schedule>(lower(trim(node.text))), source};
            if (!config.schedule.value) node.reject(R"(schedule must be "manual" or "auto")");
        } else if (node.key == "interval") {
            config.interval = {node.duration(), source};
        } else if (node.key == "notify") {
            config.notify = notify_in(node);
        } else {
            read_section(node, types, home, config);
        }
    }
    return config;
}

ConfigFile::ConfigFile(const Locations& at, const TargetTypes& types, std::optional<Schedule> schedule_flag)
    : at_(at), types_(types), schedule_flag_(schedule_flag), last_valid_(with_flag({})) {
    refresh();
}

std::shared_ptr<const Config> ConfigFile::with_flag(Config config) const {
    if (combine(config.schedule.value, schedule_flag_) != config.schedule.value) {
        config.schedule = {schedule_flag_, gc::Source::flag("awagcd --schedule")};
    }
    return std::make_shared<const Config>(std::move(config));
}

std::shared_ptr<const Config> ConfigFile::read() {
    const os::Stamp stamp = stamp_now();
    std::optional<TomlNode> file;
    try {
        file = os::read_toml(at_.config);
        auto config = with_flag(file ? config_from(*file, types_, at_.home) : Config());
        remember(stamp, config, std::nullopt);
        return config;
    } catch (const Failure& failure) {
        Config last = *last_valid();
        salvage_notify(file, last);
        remember(stamp, with_flag(std::move(last)), failure.what());
        throw Failure(Exit::bad_config, failure.what());
    }
}

void ConfigFile::refresh() {
    try {
        read();
    } catch (const Failure&) { // NOLINT(bugprone-empty-catch): `problem` has it
    }
}

os::Stamp ConfigFile::stamp_now() const { return os::peek(at_.config).value_or(os::Stat()).stamp(); }

void ConfigFile::remember(const os::Stamp& stamp, std::shared_ptr<const Config> config,
                          std::optional<std::string> problem) {
    std::unique_lock lock(mutex_);
    const bool differs = stamp_ && (stamp_ != stamp || problem_ != problem);
    stamp_ = stamp;
    last_valid_ = std::move(config);
    problem_ = std::move(problem);
    lock.unlock();
    if (differs) changed();
}

bool ConfigFile::is_current() const {
    const os::Stamp stamp = stamp_now();
    const std::scoped_lock lock(mutex_);
    return stamp_ == stamp;
}

std::shared_ptr<const Config> ConfigFile::last_valid() const {
    const std::scoped_lock lock(mutex_);
    return last_valid_;
}

std::optional<std::string> ConfigFile::problem() const {
    const std::scoped_lock lock(mutex_);
    return problem_;
}

} // namespace awagc::service
