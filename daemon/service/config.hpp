#pragma once

#include "daemon/os/stat.hpp"
#include "daemon/targets/agents/settings.hpp"
#include "daemon/targets/rules/rule.hpp"

#include <functional>
#include <mutex>

namespace awagc::service {

enum class Schedule : std::uint8_t { unset, automatic, manual };

/// "auto" or "manual", in any letter case. Anything else is `unset`.
Schedule schedule_named(std::string_view text);
inline std::string_view token(Schedule schedule) { return schedule == Schedule::automatic ? "auto" : "manual"; }
/// `auto` may come from anywhere, but an explicit `manual` wins.
inline Schedule combine(Schedule one, Schedule other) { return std::max(one, other); }

/// awagc's own config.
struct Config {
    gc::Sourced<Schedule> schedule{Schedule::unset};
    gc::Sourced<Duration> interval{std::chrono::hours(1)};
    agents::Settings agents;
    std::vector<rules::Rule> rules;

    /// Throws a not-found `Failure`.
    [[nodiscard]] const rules::Rule& rule(const std::string& name) const;
};

Config config_from(const os::TomlNode& file, const std::string& home);

/// Reads the config for each job, and remembers enough of it for `status`. Thread-safe.
class ConfigFile {
public:
    struct Gist {
        Schedule schedule = Schedule::unset;
        Duration interval = Config().interval.value;
        /// Why it is invalid. The rest is then from the last valid one.
        std::string problem;
        bool operator==(const Gist&) const = default;
    };

    /// `changed` is called when a reading differs from the one before.
    ConfigFile(std::string path, std::string home, std::function<void()> changed)
        : path_(std::move(path)), home_(std::move(home)), changed_(std::move(changed)) {}

    /// Throws an invalid-config `Failure`.
    Config read();
    /// Brings the gist up to date.
    void refresh();
    /// Whether the file is as it was when last read. One `stat`.
    [[nodiscard]] bool is_current() const;
    [[nodiscard]] Gist gist() const;

private:
    [[nodiscard]] os::Stamp stamp_now() const;
    void remember(const os::Stamp& stamp, const Gist& gist);

    std::string path_;
    std::string home_;
    std::function<void()> changed_;
    mutable std::mutex mutex_;
    std::optional<os::Stamp> stamp_;
    Gist gist_;
};

} // namespace awagc::service
