#pragma once

#include "daemon/gc/plan.hpp"
#include "daemon/os/halt.hpp"

#include <memory>

namespace awagc::gc {

/// Hears of a job's work as it happens, on any thread. No call may wait: the lease may be held.
class Listener {
public:
    virtual ~Listener() = default;

    /// The reasons of these candidates are final.
    virtual void settled(const std::shared_ptr<const Plan>& /*plan*/, const std::vector<Index>& /*candidates*/) {}
    virtual void deleted(const std::shared_ptr<const Plan>& /*plan*/, const std::vector<Index>& /*candidates*/) {}
    virtual void progressed(std::string_view /*phase*/, std::size_t /*done*/, std::size_t /*total*/) {}
};

enum class Trigger : std::uint8_t { request, schedule };

/// The circumstances of one plan or sweep.
struct Job {
    const os::Halt& halt;
    Listener& listener;
    Trigger trigger = Trigger::request;
    /// Null when nobody was shown a plan.
    const Confirmed* confirmed = nullptr;

    [[nodiscard]] bool scheduled() const { return trigger == Trigger::schedule; }
    /// Runs work that needs no guard: at low priority, if nobody is waiting for it.
    void unhurried(const std::function<void()>& work) const;
    /// `os::parallel_for` that reports progress as `phase`, and can be halted between calls.
    void for_each(std::string_view phase, std::size_t count, unsigned threads,
                  const std::function<void(std::size_t, unsigned)>& act) const;
};

} // namespace awagc::gc
