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

bool is_off(const TomlNode& node) { return lower(trim(node.text)) == "off"; }

MinFree min_free_in(const TomlNode& node) {
    if (is_off(node)) return {.percent = 0};
    const std::string_view text = trim(node.text);
    const auto percent = text.ends_with('%') ? decimal_number(trim(text.substr(0, text.size() - 1))) : std::nullopt;
    if (percent && *percent >= 0 && *percent <= 100) return {.percent = *percent};
    if (const auto bytes = parse_size(text)) return {.percent = 0, .bytes = *bytes};
    node.reject(R"(min_free must be a share such as "5%", a size such as "10GiB", or "off")");
}

void read_section(const TomlNode& node, const TargetTypes& types, const std::string& home, Config& config) {
    std::string known = "schedule, interval, undo_window, min_free, notify";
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

std::string MinFree::text() const {
    return bytes > 0 ? byte_size(bytes) : percent > 0 ? fmt::format("{}%", percent) : "off";
}

Time Config::end_of(const gc::BatchHeader& batch) const {
    const Time by_window = batch.time + std::min(undo_window.value, Time::max() - std::max(batch.time, Time()));
    return undo_window.source.is_built_in() || undo_window.value == Duration() ? std::max(batch.until, by_window)
                                                                               : by_window;
}

const TomlNode* Config::section_of(const TargetType& type) const {
    const auto found = sections.find(type.token);
    return found == sections.end() ? nullptr : &found->second;
}

std::vector<gc::Setting> Config::settings() const {
    const std::string notifier = notify.value ? fmt::format("{}", fmt::join(*notify.value, " ")) : "the desktop";
    return {{"schedule", std::string(token(schedule.value.value_or(Schedule::manual))), schedule.source},
            {"interval", format_duration(interval.value), interval.source},
            {"undo_window", undo_window.value == Duration() ? "off" : format_duration(undo_window.value),
             undo_window.source},
            {"min_free", min_free.value.text(), min_free.source},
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
        } else if (node.key == "undo_window") {
            config.undo_window = {is_off(node) ? Duration() : node.duration(), source};
        } else if (node.key == "min_free") {
            config.min_free = {min_free_in(node), source};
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
