#pragma once

#include "daemon/os/halt.hpp"
#include "daemon/targets/spec.hpp"

#include <condition_variable>
#include <list>
#include <mutex>

namespace awagc::service {

/// A job that has not checked its halt for this long is stalled. The longest wait between two checks is under a second.
constexpr std::chrono::seconds stall_limit{5};

/// Lets the jobs for one target run one at a time, in the order in which they came, and knows which have stalled.
class TargetLocks {
public:
    class Lock {
    public:
        /// Waits for it. Throws a `Failure` if the job that holds it is stalled.
        Lock(TargetLocks& locks, const TargetId& id, const os::Halt& parent, Duration patience = stall_limit);
        Lock(const Lock&) = delete;
        Lock& operator=(const Lock&) = delete;
        ~Lock();

        /// The holder's work must check this one, which is how it shows that it is alive.
        [[nodiscard]] const os::Halt& halt() const { return halt_; }

    private:
        friend class TargetLocks;
        void leave();
        Duration silence();

        TargetLocks& locks_;
        TargetId id_;
        os::Halt halt_;
        bool is_unreviewed_ = false;
        Stopwatch::time_point last_alive_ = Stopwatch::now();
        std::condition_variable called_;
    };

    struct Holder {
        TargetId id;
        /// How long its job has shown no sign of life.
        Duration silence;
    };
    /// By the target's key.
    std::map<std::string, Holder> holders();
    /// Marks the job that holds a target's lock as a sweep that nobody reviews.
    void mark_unreviewed(const TargetId& id);
    /// Cancels the job that holds a target's lock, if it is so marked.
    void stop_unreviewed(const TargetId& id);

private:
    std::mutex mutex_;
    std::map<std::string, std::list<Lock*>> queues_;
};

} // namespace awagc::service
