#pragma once

#include "daemon/os/workers.hpp"
#include "daemon/service/schedule/scheduled_run.hpp"

#include <set>
#include <thread>

namespace awagc::service {

struct Service;

/// Starts each task when it is due, and watches the jobs that are under way. Its own thread touches no target, so
/// a target that is stuck holds up no other.
class Scheduler {
public:
    /// `may_run` is asked before anything is started.
    Scheduler(Service& service, const os::Halt& shutdown, std::function<bool()> may_run);
    Scheduler(const Scheduler&) = delete;
    Scheduler& operator=(const Scheduler&) = delete;
    /// `shutdown` must have been requested.
    ~Scheduler();

    /// Makes it look at the timetable again.
    void wake();

private:
    using Holders = std::map<std::string, TargetLocks::Holder>;

    void work();
    /// Returns how long to wait before the next.
    Duration tick();
    void keep_house();
    void watch(const Holders& holders);
    void start_due(const std::vector<std::string>& due, const Holders& holders);
    /// Runs `task` on a worker, unless one with this key is among those that are `under_way`.
    void start(std::set<std::string>& under_way, const std::string& key, std::function<void()> task);

    Service& service_;
    const os::Halt& shutdown_;
    std::function<bool()> may_run_;
    ScheduledRun run_;
    std::mutex mutex_;
    std::condition_variable woken_;
    bool wake_pending_ = false;
    /// The keys of the targets whose runs are under way, and of other work that is.
    std::set<std::string> running_;
    std::set<std::string> chores_;

    // Only its own thread uses these.
    std::map<std::string, TargetId> stalled_;
    std::shared_ptr<Round> round_;
    Stopwatch::time_point round_began_;
    Stopwatch::time_point next_housekeeping_;

    os::Workers workers_{SIZE_MAX};
    std::thread thread_;
};

} // namespace awagc::service
