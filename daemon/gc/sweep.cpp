#include "daemon/gc/sweep.hpp"

#include <algorithm>

namespace awagc::gc {
namespace {

bool has_work(const Plan& plan) {
    return !plan.blocked() &&
           (plan.has_trash || std::ranges::any_of(plan.candidates(), disposable, &Candidate::reason));
}

/// The outcome of a sweep that was halted before it had decided. Its rehearsal is the best account of what remains.
Outcome halted_early(Plan rehearsal, const Job& job, const os::Halted& halted) {
    Ledger ledger(std::move(rehearsal), job.listener);
    ledger.stopped(halted.cause());
    return ledger.close();
}

} // namespace

Outcome report(Plan plan, const Job& job) { return Ledger(std::move(plan), job.listener).close(); }

Outcome dry_run(Target& target, const Job& job) { return report(look(target, job), job); }

Outcome sweep(Target& target, const Job& job) {
    target.recover();

    // A plan without the guard warms the caches, and spares the schedule a guard when there is nothing to do.
    std::optional<Plan> rehearsal;
    if (job.review == Review::none || target.rehearses()) rehearsal = look(target, job);
    if (rehearsal && job.review == Review::none && !has_work(*rehearsal)) return report(std::move(*rehearsal), job);
    const bool was_clear = rehearsal && !rehearsal->blocked();

    std::optional<GuardedPlan> decided;
    try {
        if (was_clear) target.prepare(job, *rehearsal);
        decided.emplace(target.guard(job), job.listener);
    } catch (const os::Halted& halted) {
        if (!rehearsal) throw;
        return halted_early(std::move(*rehearsal), job, halted);
    }
    Ledger& ledger = decided->ledger();
    std::move(*decided).execute();

    if (!ledger.plan().blocked()) {
        ledger.attempt([&] {
            job.halt.check();
            os::run_at(std::max(job.priority, os::Priority::courteous), [&] { target.free_trash(job, ledger); });
        });
    }

    Outcome outcome = ledger.close();
    outcome.lock_suppressed = was_clear && outcome.plan->busy();
    return outcome;
}

void undo(Target& target, Undoing& undoing) {
    const auto pin_of = [&](const WaitingItem& item) {
        return Pin{item.kind, item.id, item.path, item.description, item.time, undoing.batch.header().sweep_id};
    };
    undoing.batch.reopen();
    // The pins come first, so that a kill leaves no item back in the target without one.
    std::set<decltype(Pin().identity())> unused;
    change_pins(undoing.batch.base(), [&](std::vector<Pin>& pins) {
        for (const WaitingItem& item : undoing.items) unused.insert(pin_of(item).identity());
        for (const Pin& pin : pins) unused.erase(pin.identity());
        std::ranges::transform(undoing.items, std::back_inserter(pins), pin_of);
    });
    const auto drop_unused_pins = [&] {
        for (const WaitingItem* item : undoing.returned) unused.erase(pin_of(*item).identity());
        if (unused.empty()) return;
        change_pins(undoing.batch.base(), [&](std::vector<Pin>& pins) {
            std::erase_if(pins, [&](const Pin& pin) { return unused.contains(pin.identity()); });
        });
    };
    try {
        target.put_back(undoing);
    } catch (const std::exception&) {
        drop_unused_pins();
        throw;
    }
    drop_unused_pins();
}

} // namespace awagc::gc
