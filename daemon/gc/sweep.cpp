#include "daemon/gc/sweep.hpp"

#include "daemon/os/threads.hpp"

#include <algorithm>

namespace awagc::gc {
namespace {

bool has_work(const Plan& plan) {
    return !plan.blocked() &&
           (plan.has_trash || std::ranges::any_of(plan.candidates(), disposable, &Candidate::reason));
}

/// Runs `work`, and returns why it stopped early.
os::Cause until_halted(const std::function<void()>& work) {
    try {
        work();
        return os::Cause::none;
    } catch (const os::Halted& halted) {
        return halted.cause();
    }
}

} // namespace

Outcome report(Plan plan, const Job& job) {
    Outcome outcome = Ledger(std::move(plan), job.listener).close();
    outcome.remaining = 0;
    return outcome;
}

Outcome dry_run(Target& target, const Job& job) { return report(look(target, job), job); }

Outcome sweep(Target& target, const Job& job) {
    target.recover();
    std::optional<Plan> rehearsal;
    if (job.scheduled() || target.rehearses()) rehearsal = look(target, job);
    if (rehearsal && job.scheduled() && !has_work(*rehearsal)) return report(std::move(*rehearsal), job);
    const bool was_clear = rehearsal && !rehearsal->blocked();

    std::optional<Ledger> ledger;
    bool began = false;
    auto guard = target.guard(job);
    os::Cause stopped = until_halted([&] {
        ledger.emplace(guard->decide(), job.listener);
        began = !ledger->plan().blocked();
        if (began) guard->execute(*ledger);
    });
    const Duration held = guard->held();
    guard.reset();

    if (!ledger) {
        // Stopped while deciding, so the rehearsal is the best account of what remains.
        if (!rehearsal) throw os::Halted(stopped);
        ledger.emplace(std::move(*rehearsal), job.listener);
    } else if (!ledger->plan().blocked() && job.halt.cause() == os::Cause::none) {
        const auto priority = job.scheduled() ? os::Priority::background : os::Priority::courteous;
        const os::Cause freeing = until_halted([&] { os::run_at(priority, [&] { target.free_trash(job, *ledger); }); });
        if (freeing != os::Cause::none) stopped = freeing;
    } else if (!ledger->plan().blocked()) {
        stopped = job.halt.cause();
    }

    Outcome outcome = ledger->close();
    outcome.stopped = stopped;
    outcome.lease_held = held;
    outcome.lock_suppressed = was_clear && outcome.plan->busy();
    if (stopped == os::Cause::none && !(began && outcome.plan->blocked())) outcome.remaining = 0;
    return outcome;
}

} // namespace awagc::gc
