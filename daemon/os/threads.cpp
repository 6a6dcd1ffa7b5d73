#include "daemon/os/threads.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>
#ifdef __linux__

#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>
#else
#include <pthread/qos.h>
#endif

namespace awagc::os {

unsigned all_threads() {
    // Beyond eight, threads only queue for the file system's locks.
    static const unsigned most = std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
    return most;
}

unsigned threads_for(std::size_t work, std::size_t work_per_thread) {
    return static_cast<unsigned>(std::clamp<std::size_t>(work / work_per_thread, 1, all_threads()));
}

void parallel_for(std::size_t count, unsigned threads, const std::function<void(std::size_t, unsigned)>& act) {
    // Neighbouring indices tend to share cache lines and folders, so a thread takes a few at a time.
    const std::size_t stride = std::clamp<std::size_t>(count / 512, 1, 64);
    std::atomic<std::size_t> next = 0;
    std::atomic<bool> failed = false;
    const auto work = [&](unsigned thread) {
        try {
            for (std::size_t first = 0; (first = next.fetch_add(stride)) < count;) {
                for (std::size_t index = first; index < std::min(first + stride, count); ++index) {
                    if (failed.load(std::memory_order_relaxed)) return;
                    act(index, thread);
                }
            }
        } catch (...) {
            failed = true;
            throw;
        }
    };
    std::vector<std::future<void>> helpers; // their destructors wait
    for (unsigned thread = 1; thread < std::min<std::size_t>(threads, count); ++thread) {
        helpers.push_back(std::async(std::launch::async, work, thread));
    }
    work(0);
    for (auto& helper : helpers) helper.get();
}

void at_low_priority(const std::function<void()>& work) {
    std::async(std::launch::async, [&] {
#ifdef __linux__
        // Both apply to this thread and to those that it starts. The idle I/O class could starve it for good.
        ::setpriority(PRIO_PROCESS, 0, 19);
        constexpr int one_thread = 1;                 // <linux/ioprio.h> is not valid C++
        constexpr int last_best_effort = 2 << 13 | 7; // class 2, level 7
        ::syscall(SYS_ioprio_set, one_thread, 0, last_best_effort);
#else
        ::pthread_set_qos_class_self_np(QOS_CLASS_BACKGROUND, 0);
#endif
        work();
    }).get();
}

} // namespace awagc::os
