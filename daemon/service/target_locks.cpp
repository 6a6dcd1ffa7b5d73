#include "daemon/service/target_locks.hpp"

#include "daemon/os/deadline.hpp"

namespace awagc::service {

TargetLocks::Lock::Lock(TargetLocks& locks, const TargetId& id, const os::Halt& parent, Duration patience)
    : locks_(locks), id_(id), halt_(&parent) {
    std::unique_lock lock(locks_.mutex_);
    auto& queue = locks_.queues_[id_.key()];
    queue.push_back(this);
    try {
        for (halt_.check(); queue.front() != this; halt_.check()) {
            if (queue.front()->silence() >= patience) throw os::no_answer_from(id.root);
            called_.wait_for(lock, std::chrono::milliseconds(50));
        }
    } catch (...) {
        leave();
        throw;
    }
}

TargetLocks::Lock::~Lock() {
    const std::scoped_lock lock(locks_.mutex_);
    leave();
}

void TargetLocks::Lock::leave() {
    const auto queue = locks_.queues_.find(id_.key());
    queue->second.remove(this);
    if (queue->second.empty()) {
        locks_.queues_.erase(queue);
    } else {
        queue->second.front()->called_.notify_one();
    }
}

Duration TargetLocks::Lock::silence() {
    if (halt_.was_checked()) last_alive_ = Stopwatch::now();
    return Stopwatch::now() - last_alive_;
}

std::map<std::string, TargetLocks::Holder> TargetLocks::holders() {
    const std::scoped_lock lock(mutex_);
    std::map<std::string, Holder> all;
    for (const auto& [key, queue] : queues_) all.emplace(key, Holder{queue.front()->id_, queue.front()->silence()});
    return all;
}

void TargetLocks::mark_unreviewed(const TargetId& id) {
    const std::scoped_lock lock(mutex_);
    queues_.at(id.key()).front()->is_unreviewed_ = true;
}

void TargetLocks::stop_unreviewed(const TargetId& id) {
    const std::scoped_lock lock(mutex_);
    const auto queue = queues_.find(id.key());
    if (queue != queues_.end() && queue->second.front()->is_unreviewed_)
        queue->second.front()->halt_.request(os::Cause::cancelled);
}

} // namespace awagc::service
