#pragma once

#include "daemon/os/survey.hpp"
#include "proto/reasons.hpp"

#include <algorithm>

namespace awagc::gc {

/// A reason, with the particulars that its explanation lacks.
struct Ruling {
    Reason reason;
    std::string message;
};

/// Never negative, and safe for any time that a file can have.
inline Duration age_at(Time now, Time time) { return now - std::clamp(time, Time(), std::max(now, Time())); }

/// Why a tree cannot be removed whole, whatever the policy says.
inline std::optional<Ruling> obstacle_in(const os::Survey& survey) {
    if (survey.has_mount) return Ruling{.reason = Reason::mount_point};
    if (!survey.error.empty()) return Ruling{.reason = Reason::unreadable, .message = survey.error};
    return std::nullopt;
}

} // namespace awagc::gc
