#pragma once

#include "base/environment.hpp"
#include "daemon/gc/setting.hpp"
#include "daemon/os/toml.hpp"
#include "proto/schedule.hpp"

namespace awagc::cleveragents {

/// CleverAgents' retention settings. Each layer is applied over the ones before.
class Settings {
public:
    Settings();
    static std::vector<std::string_view> variables();

    /// The `[agents]` section of our config.
    void apply_ours(const os::TomlNode& section);
    /// One of CleverAgents' own files, most of whose keys are not ours to check.
    void apply_theirs(const os::TomlNode& file);
    void apply(const Environment& environment);
    /// Takes over each variable of an enrolment that keeps more, unless the request has set it too.
    void keep_more(const Environment& enrolled);
    /// `--older-than` can only lengthen an age.
    void at_least(std::optional<gc::Sourced<Duration>> age) { floor_ = std::move(age); }

    /// Nothing if the kind is turned off.
    [[nodiscard]] std::optional<Duration> max_age(Kind kind) const;
    [[nodiscard]] std::optional<std::int64_t> checkpoints_per_plan() const;
    [[nodiscard]] Duration floor() const { return floor_ ? floor_->value : Duration::zero(); }
    [[nodiscard]] std::optional<Schedule> schedule() const { return schedule_.value; }
    /// Whether `sandbox.cleanup` leaves sandboxes to a person.
    [[nodiscard]] bool sandboxes_are_manual() const { return sandbox_cleanup_.value == "manual"; }
    [[nodiscard]] std::vector<gc::Setting> list() const;

private:
    /// `name` is the key or variable, as it was written.
    void set_limit(std::size_t row, std::string_view text, const gc::Source& source, std::string_view name);
    void set_schedule(std::string_view text, const gc::Source& source, std::string_view name);
    void set_sandbox_cleanup(std::string_view text, const gc::Source& source, std::string_view name);
    void apply_theirs(const os::TomlNode& table, const std::string& prefix);

    /// In the order of the table in settings.cpp; nothing stands for `never`.
    std::array<gc::Sourced<std::optional<std::int64_t>>, 5> limits_;
    gc::Sourced<std::optional<Schedule>> schedule_;
    gc::Sourced<std::string> sandbox_cleanup_;
    std::optional<gc::Sourced<Duration>> floor_;
};

} // namespace awagc::cleveragents
