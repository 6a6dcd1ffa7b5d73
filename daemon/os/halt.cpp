#include "daemon/os/halt.hpp"

#include <thread>

namespace awagc::os {

const char* Halted::what() const noexcept {
    switch (cause_) {
    case Cause::shutdown: return "the daemon is stopping";
    case Cause::yielded: return "a writer was waiting";
    case Cause::none:
    case Cause::cancelled: break;
    }
    return "cancelled";
}

Cause Halt::cause() const {
    const Cause inherited = parent_ != nullptr ? parent_->cause() : Cause::none;
    return inherited != Cause::none ? inherited : cause_.load(std::memory_order_relaxed);
}

void Halt::check() const {
    // Threads share these flags, so one that is set already is not written again.
    for (const Halt* each = this; each != nullptr; each = each->parent_) {
        if (!each->checked_.load(std::memory_order_relaxed)) each->checked_.store(true, std::memory_order_relaxed);
    }
    if (const Cause asked = cause(); asked != Cause::none) throw Halted(asked);
}

void Halt::sleep(Duration duration) const {
    constexpr Duration step = std::chrono::milliseconds(10);
    for (; duration > Duration::zero(); duration -= step) {
        check();
        std::this_thread::sleep_for(std::min(duration, step));
    }
    check();
}

Failure as_failure(const std::exception& problem) {
    const auto* halted = dynamic_cast<const Halted*>(&problem);
    return {halted != nullptr && halted->cause() == Cause::cancelled ? Exit::interrupted : exit_of(problem),
            problem.what()};
}

} // namespace awagc::os
