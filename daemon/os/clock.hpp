#pragma once

#include "proto/time.hpp"

#include <ctime>

namespace awagc::os {

/// A clock that never steps, and that counts the time for which the machine slept.
inline Duration uptime() {
    timespec now{};
#ifdef __linux__
    ::clock_gettime(CLOCK_BOOTTIME, &now);
#else
    ::clock_gettime(CLOCK_MONOTONIC, &now);
#endif
    return std::chrono::seconds(now.tv_sec) + Duration(now.tv_nsec);
}

} // namespace awagc::os
