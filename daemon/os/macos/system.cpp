#include "daemon/os/platform.hpp"

#include <ctime>
#include <malloc/malloc.h>
#include <pthread/qos.h>

namespace awagc::os {

void move_to_another_core(std::thread& /*thread*/) {}

void yield_processor() { ::pthread_set_qos_class_self_np(QOS_CLASS_UTILITY, 0); }

void yield_processor_and_disk() { ::pthread_set_qos_class_self_np(QOS_CLASS_BACKGROUND, 0); }

void release_free_memory() { ::malloc_zone_pressure_relief(nullptr, 0); }

Duration uptime() { return Duration(::clock_gettime_nsec_np(CLOCK_MONOTONIC_RAW)); }

/// The message is an argument of the script, and so never part of it.
std::vector<std::string> desktop_notifier(const std::string& message) {
    return {"osascript", "-e", "on run argv", "-e", R"(display notification (item 1 of argv) with title "awagc")", "-e",
            "end run",   "--", message};
}

bool is_linux() { return false; }

} // namespace awagc::os
