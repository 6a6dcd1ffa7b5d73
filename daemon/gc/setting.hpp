#pragma once

#include "proto/reasons.hpp"

#include <string>
#include <vector>

namespace awagc::gc {

/// Where a setting's value came from.
struct Source {
    enum class Origin : std::uint8_t {
        built_in,
        file,
        variable,
        flag,
        /// A flag or variable that `add` recorded, and that applies because it keeps more.
        enrolment,
    };

    Origin origin = Origin::built_in;
    /// "path:line", or the name of the variable or flag.
    std::string where = "default";

    static Source file(std::string place) { return {Origin::file, std::move(place)}; }
    static Source variable(std::string name) { return {Origin::variable, std::move(name)}; }
    static Source flag(std::string name) { return {Origin::flag, std::move(name)}; }
    [[nodiscard]] Source as_enrolled() const { return {Origin::enrolment, where + ", as enrolled"}; }
    [[nodiscard]] bool is_built_in() const { return origin == Origin::built_in; }
};

template <class T>
struct Sourced {
    T value;
    Source source;
};

/// One setting in force, as `policy` shows it and as an enrolment records it.
struct Setting {
    enum class Role : std::uint8_t {
        retention, ///< A lower `keeps` is a tighter policy.
        scope,     ///< Any other value would reach other files.
        schedule,  ///< The target's own say on the schedule.
        other,
    };
    static constexpr std::int64_t keeps_everything = INT64_MAX;

    std::string name;
    std::string value;
    Source source;
    Role role = Role::other;
    std::int64_t keeps = 0;
    /// The reasons that it decides between, for the candidates of its `row`.
    std::vector<Reason> governs;
    std::uint8_t row = 0;
    /// The environment variable that can set it, if any.
    std::string variable;

    [[nodiscard]] bool decides(Reason reason, std::uint8_t candidate_row) const {
        return row == candidate_row && std::ranges::contains(governs, reason);
    }
};

} // namespace awagc::gc
