#include "daemon/os/threads.hpp"

#include "daemon/os/platform.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <list>
#include <thread>

namespace awagc::os {
namespace {

/// A thread that is waited for, at the latest when it is destroyed.
class Helper {
public:
    explicit Helper(std::packaged_task<void()> task) : result_(task.get_future()) {
        // It must not end before it is moved: the handle of a thread that has ended stands for the caller.
        std::promise<void> moved;
        thread_ = std::thread([task = std::move(task), may_end = moved.get_future()]() mutable {
            task();
            may_end.wait();
        });
        move_to_another_core(thread_);
        moved.set_value();
    }
    Helper(const Helper&) = delete;
    Helper& operator=(const Helper&) = delete;
    ~Helper() { thread_.join(); }

    void rethrow() { result_.get(); }

private:
    std::future<void> result_;
    std::thread thread_;
};

} // namespace

unsigned threads_for(std::size_t work, std::size_t work_per_thread) {
    // Beyond eight, threads only queue for the file system's locks.
    static const unsigned most = std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
    return static_cast<unsigned>(std::clamp<std::size_t>(work / work_per_thread, 1, most));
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
    std::list<Helper> helpers;
    for (unsigned thread = 1; thread < std::min<std::size_t>(threads, count); ++thread) {
        helpers.emplace_back(std::packaged_task<void()>([&work, thread] { work(thread); }));
    }
    work(0);
    for (Helper& helper : helpers) helper.rethrow();
}

void run_at(Priority priority, const std::function<void()>& work) {
    if (priority == Priority::normal) return work();
    std::async(std::launch::async, [&] {
        priority == Priority::background ? yield_processor_and_disk() : yield_processor();
        work();
    }).get();
}

} // namespace awagc::os
