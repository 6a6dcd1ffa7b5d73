#include "base/text.hpp"
#include "daemon/os/platform.hpp"

#include <malloc.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace awagc::os {

/// Linux often queues a new thread behind its busy parent for several milliseconds, while another core idles.
void move_to_another_core(std::thread& thread) {
    cpu_set_t allowed;
    const int here = ::sched_getcpu();
    if (here < 0 || ::sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
    cpu_set_t others = allowed;
    CPU_CLR(here, &others);
    ::pthread_setaffinity_np(thread.native_handle(), sizeof others, &others);
    ::pthread_setaffinity_np(thread.native_handle(), sizeof allowed, &allowed);
}

void yield_processor() { std::ignore = ::nice(10); } // NOLINT(concurrency-mt-unsafe)

void yield_processor_and_disk() {
    std::ignore = ::nice(19);                     // NOLINT(concurrency-mt-unsafe)
    constexpr int one_thread = 1;                 // <linux/ioprio.h> is not valid C++
    constexpr int last_best_effort = 2 << 13 | 7; // the idle class could starve it for good
    ::syscall(SYS_ioprio_set, one_thread, 0, last_best_effort);
}

void release_free_memory() { ::malloc_trim(0); }

Duration uptime() {
    timespec now{};
    ::clock_gettime(CLOCK_BOOTTIME, &now);
    return std::chrono::seconds(now.tv_sec) + Duration(now.tv_nsec);
}

/// notify-send reads backslash escapes in the body, and the desktop then reads markup.
std::vector<std::string> desktop_notifier(const std::string& message) {
    return {"notify-send", "--", "awagc", replaced(message, {{"\\", "\\\\"}, {"&", "&amp;"}, {"<", "&lt;"}})};
}

bool is_linux() { return true; }

} // namespace awagc::os
