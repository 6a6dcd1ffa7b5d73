#pragma once

#include "daemon/os/dir.hpp"
#include "daemon/os/halt.hpp"

#include <future>

namespace awagc::awa {

/// The collector lease of a store. While it is held awa's writers wait, and after `timeout` they fail.
class Lease {
public:
    /// Waits up to `timeout` for another collector.
    Lease(os::Dir locks, Duration timeout, const os::Halt& job_halt);
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease();

    /// Asked with the job, and also once a writer has waited a fifth of the timeout.
    [[nodiscard]] const os::Halt& halt() const { return halt_; }
    [[nodiscard]] Duration held() const { return Stopwatch::now() - taken_; }

private:
    void watch_for_writers(const os::Stamp& quiet, Duration patience, const std::future<void>& released);

    os::Dir locks_;
    os::Halt halt_;
    Fd file_;
    Stopwatch::time_point taken_;
    std::promise<void> released_;
    std::thread watcher_;
};

} // namespace awagc::awa
