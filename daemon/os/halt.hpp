#pragma once

#include "base/failure.hpp"
#include "base/time.hpp"

#include <atomic>
#include <cstdint>
#include <exception>

namespace awagc::os {

enum class Cause : std::uint8_t { none, cancelled, shutdown, yielded };

/// Unwinds work that was asked to stop. It is no `Failure`, so code that records failures lets it pass.
class Halted : public std::exception {
public:
    explicit Halted(Cause cause) : cause_(cause) {}
    [[nodiscard]] Cause cause() const { return cause_; }
    [[nodiscard]] const char* what() const noexcept override;

private:
    Cause cause_;
};

/// Asks work on other threads to stop. The work calls `check` wherever stopping is consistent.
class Halt {
public:
    /// A halt with a parent is also asked whenever the parent is.
    explicit Halt(const Halt* parent = nullptr) : parent_(parent) {}

    void request(Cause cause) { cause_.store(cause); }
    [[nodiscard]] Cause cause() const;
    void check() const;
    /// Waits, checking as it goes.
    void sleep(Duration duration) const;
    /// Whether the work has called `check`, here or on a child, since this was last asked.
    bool was_checked() const { return checked_.exchange(false, std::memory_order_relaxed); }

private:
    const Halt* parent_;
    std::atomic<Cause> cause_ = Cause::none;
    mutable std::atomic<bool> checked_ = false;
};

/// A job's exception as the failure that its caller is told of.
Failure as_failure(const std::exception& problem);

} // namespace awagc::os
