#pragma once

#include "daemon/gc/job.hpp"

#include <mutex>

namespace awagc::gc {

struct ItemFailure {
    Kind kind;
    Label label;
    std::string error;
};

/// What came of a plan or a sweep.
struct Outcome {
    std::shared_ptr<const Plan> plan;
    std::vector<Index> deleted;
    std::vector<ItemFailure> failures;
    /// Candidates that a sweep which stopped early did not get to.
    std::size_t remaining = 0;
    os::Cause stopped = os::Cause::none;
    /// The plan was clear until the guard was taken.
    bool lock_suppressed = false;
    Duration lease_held{};
    /// Besides the plan's.
    std::vector<std::string> warnings;

    [[nodiscard]] Exit exit() const;
};

/// Accounts for each candidate of a plan exactly once, and tells the listener. Any thread may write in it.
class Ledger {
public:
    /// Announces the blocked candidates.
    Ledger(Plan plan, Listener& listener);

    [[nodiscard]] const Plan& plan() const { return *plan_; }

    void deleted(Index index);
    void failed(Index index, const std::string& error);
    /// The last look showed that the candidate must stay.
    void spared(Index index, Decision decision);
    /// Something else removed it first.
    void vanished(Index index);
    void failed_to_free(const std::string& trash, const std::string& error);
    /// These were to wait, but the disk was too full to record them.
    void could_not_hold(Index first, Index end);
    /// Adds a warning, unless the plan has it already.
    void warn(const std::string& warning);

    /// Runs one stage of the sweep. Whatever ends it early is entered here, so what it deleted is still reported.
    void attempt(const std::function<void()>& stage);
    void stopped(os::Cause cause);
    void lease_was_held(Duration time) { outcome_.lease_held = time; }

    /// Announces the rest.
    Outcome close();

private:
    void settle(Index index);
    void announce();

    std::shared_ptr<Plan> plan_;
    Listener& listener_;
    std::mutex mutex_;
    Outcome outcome_;
    /// Whether it is of a sweep that has begun, or was stopped.
    bool is_sweep_ = false;
    std::vector<bool> settled_;
    std::vector<Index> unannounced_;
    std::size_t deletions_announced_ = 0;
    Stopwatch::time_point last_announced_;
};

} // namespace awagc::gc
