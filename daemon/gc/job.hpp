#pragma once

#include "daemon/gc/plan.hpp"
#include "daemon/os/halt.hpp"
#include "daemon/os/threads.hpp"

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

/// Whether a person sees the outcome. Where nobody does, a target is warier.
enum class Review : std::uint8_t { by_person, none };

/// The circumstances of one plan or sweep.
struct Job {
    const os::Halt& halt;
    Listener& listener;
    const Consent& consent;
    Review review{};
    os::Priority priority = os::Priority::normal;

    /// The same job, halted by something else.
    [[nodiscard]] Job under(const os::Halt& other) const { return {other, listener, consent, review, priority}; }
    /// Runs work that needs no guard, at the job's priority.
    void unhurried(const std::function<void()>& work) const { os::run_at(priority, work); }
    /// `os::parallel_for` that reports progress as `phase`, and can be halted between calls.
    void for_each(std::string_view phase, std::size_t count, unsigned threads,
                  const std::function<void(std::size_t, unsigned)>& act) const;
};

} // namespace awagc::gc
