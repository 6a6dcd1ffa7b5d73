#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

namespace awagc::os {

/// How many threads are worth starting for `work`, when one is worth `work_per_thread`.
unsigned threads_for(std::size_t work, std::size_t work_per_thread);

/// Calls `act(index, thread)` for each index below `count`, on `threads` threads of which the caller is one.
/// After an exception no further call begins, and the first is rethrown.
void parallel_for(std::size_t count, unsigned threads, const std::function<void(std::size_t, unsigned)>& act);

enum class Priority : std::uint8_t {
    normal,
    courteous,  ///< Somebody waits for it, but it has more threads than there are cores.
    background, ///< Last for the processor and for the disk.
};

/// Runs `work` and waits for it. Below normal it gets a thread of its own, since an ordinary user cannot raise a
/// thread's priority again.
void run_at(Priority priority, const std::function<void()>& work);

} // namespace awagc::os
