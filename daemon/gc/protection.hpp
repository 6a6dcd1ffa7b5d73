#pragma once

#include "daemon/gc/candidate.hpp"
#include "daemon/os/survey.hpp"

#include <algorithm>

namespace awagc::gc {

/// Never negative, and safe for any time that a file can have.
inline Duration age_at(Time now, Time time) { return now - std::clamp(time, Time(), std::max(now, Time())); }

/// Why a tree cannot be removed whole, whatever the policy says.
inline std::optional<Decision> protection_in(const os::Survey& survey) {
    if (survey.has_mount) return Decision{.reason = Reason::mount_point};
    if (survey.error) return Decision{.reason = Reason::unreadable, .message = *survey.error};
    return std::nullopt;
}

} // namespace awagc::gc
