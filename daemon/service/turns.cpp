#include "daemon/service/turns.hpp"

namespace awagc::service {

Turns::Turn::Turn(Turns& turns, std::string key, const os::Halt& halt) : turns_(turns), key_(std::move(key)) {
    std::unique_lock lock(turns_.mutex_);
    auto& queue = turns_.queues_[key_];
    queue.push_back(this);
    while (queue.front() != this && halt.cause() == os::Cause::none) {
        called_.wait_for(lock, std::chrono::milliseconds(50));
    }
    if (halt.cause() == os::Cause::none) return;
    leave();
    throw os::Halted(halt.cause());
}

Turns::Turn::~Turn() {
    const std::scoped_lock lock(turns_.mutex_);
    leave();
}

void Turns::Turn::leave() {
    const auto queue = turns_.queues_.find(key_);
    queue->second.remove(this);
    if (queue->second.empty()) {
        turns_.queues_.erase(queue);
    } else {
        queue->second.front()->called_.notify_one();
    }
}

} // namespace awagc::service
