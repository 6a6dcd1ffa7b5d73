#pragma once

#include "daemon/gc/job.hpp"

namespace awagc::gc {

/// One request to put items of one batch back, and what came of it.
struct Undoing {
    const Job& job;
    UndoBatch& batch;
    /// In the order in which they are to come back.
    std::vector<WaitingItem> items;
    /// All that waits in the batch is asked for, and so what is of a bulk kind comes back too.
    bool is_whole = false;
    /// The target's other batches, newest first, which may hold something that an item needs.
    std::vector<UndoBatch*> others;

    std::vector<const WaitingItem*> returned;
    std::vector<std::pair<const WaitingItem*, std::string>> refused;

    /// Runs `step` for an item. If it throws a `Failure`, the item is refused with that message.
    bool attempt(const WaitingItem& item, const std::function<void()>& step) {
        job.halt.check();
        try {
            step();
            return true;
        } catch (const Failure& failure) {
            refused.emplace_back(&item, failure.what());
            return false;
        }
    }

    /// The same, for the step that puts it back.
    void put_back(const WaitingItem& item, const std::function<void()>& step) {
        job.listener.progressed("putting back", returned.size(), items.size());
        if (attempt(item, step)) returned.push_back(&item);
    }
};

} // namespace awagc::gc
