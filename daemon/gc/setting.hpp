#pragma once

#include "proto/reasons.hpp"

#include <string>
#include <vector>

namespace awagc::gc {

/// A value, and the file and line, variable or flag that gave it.
template <class T>
struct Sourced {
    T value;
    std::string source = "default";
};

/// One setting in force, as `policy` shows it and as enrolment records it.
struct Setting {
    enum class Role : std::uint8_t {
        retention, ///< A lower `keeps` is a tighter policy.
        scope,     ///< Any other value would reach other files.
        other,
    };

    std::string name;
    std::string value;
    std::string source;
    Role role = Role::other;
    std::int64_t keeps = 0;
    /// The reasons that it decides between.
    std::vector<Reason> governs;
    /// The environment variable that can set it, if any.
    std::string variable;
};

} // namespace awagc::gc
