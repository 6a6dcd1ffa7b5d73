#pragma once

#include "base/time.hpp"

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>

namespace awagc::tree {

/// A fact too costly to read for each of many last looks. It is read again once it is 25 ms old, or later
/// where reading it would otherwise take over a fifth of the time. Thread-safe.
template <class T>
class Recent {
public:
    explicit Recent(std::function<T()> read) : read_(std::move(read)) {}

    std::shared_ptr<const T> get() {
        const std::scoped_lock lock(mutex_);
        if (const auto began = Stopwatch::now(); !value_ || began >= expiry_) {
            value_ = std::make_shared<const T>(read_());
            const auto now = Stopwatch::now();
            expiry_ = now + std::max<Duration>(std::chrono::milliseconds(25), 4 * (now - began));
        }
        return value_;
    }

private:
    std::function<T()> read_;
    std::mutex mutex_;
    std::shared_ptr<const T> value_;
    Stopwatch::time_point expiry_;
};

/// A fact that is read when it is first needed. Thread-safe.
template <class T>
class Once {
public:
    explicit Once(std::function<T()> read) : read_(std::move(read)) {}

    const T& get() {
        if (!is_read_.load(std::memory_order_acquire)) {
            const std::scoped_lock lock(mutex_);
            if (!value_) value_ = std::make_unique<const T>(read_());
            is_read_.store(true, std::memory_order_release);
        }
        return *value_;
    }

private:
    std::function<T()> read_;
    std::mutex mutex_;
    std::atomic<bool> is_read_ = false;
    std::unique_ptr<const T> value_;
};

} // namespace awagc::tree
