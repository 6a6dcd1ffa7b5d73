#pragma once

#include "daemon/service/open_target.hpp"

#include <list>
#include <mutex>

namespace awagc::service {

/// What one `plan` showed as going.
struct PendingPlan {
    std::vector<TargetSpec> targets;
    /// A sweep of it holds at least what it said would wait.
    Undoable undoable = Undoable::if_doubtful;
    /// By the target's key.
    std::map<std::string, gc::Confirmation> confirmed;
};

/// The recent plans that a sweep may name. Thread-safe.
class PendingPlans {
public:
    /// Returns its id.
    std::string add(PendingPlan plan, Time now);
    /// An id is good for one sweep. Throws a `Failure` if it has expired.
    PendingPlan take(const std::string& id, Time now);

private:
    struct Entry {
        std::string id;
        Time made;
        std::size_t bytes;
        PendingPlan plan;
    };

    std::mutex mutex_;
    std::list<Entry> entries_; // oldest first
    std::size_t bytes_ = 0;
};

} // namespace awagc::service
