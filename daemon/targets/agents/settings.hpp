#pragma once

#include "daemon/gc/setting.hpp"
#include "daemon/os/toml.hpp"
#include "proto/environment.hpp"
#include "proto/time.hpp"

#include <array>

namespace awagc::agents {

/// CleverAgents' retention settings. Each layer is applied over the ones before.
class Settings {
public:
    Settings();

    /// The `[agents]` section of our config.
    void apply_ours(const os::TomlNode& section);
    /// One of CleverAgents' own files, most of whose keys are not ours to check.
    void apply_theirs(const os::TomlNode& file);
    void apply(const Environment& environment);
    /// `--older-than` can only lengthen an age.
    void at_least(std::optional<Duration> age) { floor_ = age; }

    /// Nothing if the kind is turned off.
    [[nodiscard]] std::optional<Duration> max_age(Kind kind) const;
    [[nodiscard]] std::optional<std::int64_t> checkpoints_per_plan() const;
    [[nodiscard]] std::optional<Duration> floor() const { return floor_; }
    [[nodiscard]] std::vector<gc::Setting> list() const;

private:
    void set(std::size_t row, std::string_view text, const std::string& source, std::string_view name);
    void apply_theirs(const os::TomlNode& table, const std::string& prefix);

    /// In the order of the table in settings.cpp; nothing stands for `never`.
    std::array<gc::Sourced<std::optional<std::int64_t>>, 5> limits_;
    gc::Sourced<std::string> schedule_{"manual"};
    std::optional<Duration> floor_;
};

constexpr std::string_view schedule_variable = "CLEVERAGENTS_CLEANUP_SCHEDULE";

} // namespace awagc::agents
