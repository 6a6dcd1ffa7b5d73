#pragma once

#include "daemon/service/context.hpp"

#include <thread>

namespace awagc::service {

/// Plans each enrolled target when it is due, and sweeps it under `auto`, on a thread of its own.
class Scheduler {
public:
    /// `may_run` is asked before each run.
    Scheduler(Context& context, const os::Halt& shutdown, std::function<bool()> may_run);
    Scheduler(const Scheduler&) = delete;
    Scheduler& operator=(const Scheduler&) = delete;
    /// `shutdown` must have been requested.
    ~Scheduler();

private:
    void work();
    void wake();
    /// With no limit, until it is woken.
    void wait(std::optional<Duration> limit);

    Context& context_;
    const os::Halt& shutdown_;
    std::function<bool()> may_run_;
    std::mutex mutex_;
    std::condition_variable woken_;
    bool wake_pending_ = false;
    std::thread thread_;
};

} // namespace awagc::service
