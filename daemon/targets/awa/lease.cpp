#include "daemon/targets/awa/lease.hpp"

#include "base/failure.hpp"
#include "base/json.hpp"
#include "base/quantities.hpp"
#include "daemon/os/flock.hpp"
#include "daemon/os/processes.hpp"

#include <unistd.h>

namespace awagc::awa {

Lease::Lease(os::Dir locks, Duration timeout, const os::Halt& job_halt)
    : locks_(std::move(locks)), halt_(&job_halt), file_(os::open_lock_file(locks_, "gc.lock")) {
    const std::string path = locks_.path_of("gc.lock");
    const os::Stamp quiet = locks_.stat().stamp();
    if (!os::lock_within(file_.get(), path, timeout, job_halt)) {
        throw Failure(Exit::lease_timeout, "another collector has held " + path + " for longer than locks.timeout (" +
                                               format_duration(timeout) + "); try again when it is done");
    }
    taken_ = Stopwatch::now();
    os::annotate_lock(file_.get(), dump_json({{"schema_version", 1},
                                              {"operation", "gc"},
                                              {"pid", ::getpid()},
                                              {"hostname", os::host_name()},
                                              {"created_at", format_rfc3339(wall_clock())}}));
    watcher_ = std::thread(&Lease::watch_for_writers, this, quiet, timeout / 5, released_.get_future());
}

Lease::~Lease() {
    file_ = Fd();
    released_.set_value();
    watcher_.join();
}

/// A waiting writer adds and removes its record at least every 200 ms, which changes the folder.
void Lease::watch_for_writers(const os::Stamp& quiet, Duration patience, const std::future<void>& released) {
    const auto still_held_after = [&](Duration wait) { return released.wait_for(wait) == std::future_status::timeout; };
    for (os::Stat now; os::stat_at(locks_.fd(), "", os::Links::keep, now) == 0 && now.stamp() == quiet;) {
        if (!still_held_after(std::chrono::milliseconds(5))) return;
    }
    if (still_held_after(std::min<Duration>(patience, std::chrono::hours(1)))) halt_.request(os::Cause::yielded);
}

} // namespace awagc::awa
