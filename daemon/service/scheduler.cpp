#include "daemon/service/scheduler.hpp"

#include "daemon/gc/sweep.hpp"
#include "daemon/os/heap.hpp"
#include "daemon/service/journal.hpp"
#include "daemon/service/visit.hpp"
#include "proto/text.hpp"

#include <spdlog/spdlog.h>

namespace awagc::service {
namespace {

using Run = Timetable::Run;

/// How soon an edit to the config, or a run missed in sleep, is noticed. It costs one `stat`.
constexpr std::chrono::seconds longest_wait{5};

gc::Outcome collect(Context& context, const Enrolment& enrolment, gc::Target& target, const gc::Job& job) {
    const std::string tightened = enrolment.tightened_by(target.settings());
    if (!tightened.empty()) {
        gc::Plan plan = gc::look(target, job);
        plan.block(
            Kind::policy, Reason::policy_tightened,
            {.path = enrolment.address.root, .message = tightened + "; run `awagc-client add` again to accept it"});
        return gc::report(std::move(plan), job);
    }
    return context.schedule_of(enrolment) == Schedule::automatic ? gc::sweep(target, job) : gc::dry_run(target, job);
}

void run(Context& context, Enrolment enrolment, const os::Halt& halt) {
    const std::string key = enrolment.address.key();
    const auto target = open_target(context, context.config.read(), enrolment);
    if (enrolment.raise(target->settings())) context.roster.amend(enrolment);
    if (const std::string unfit = target->unfit_for_schedule(); !unfit.empty()) throw Failure(Exit::bad_config, unfit);

    gc::Listener nobody;
    const Tallied outcome(collect(context, enrolment, *target, {halt, nobody, gc::Trigger::schedule}));
    const bool met_writer = outcome.plan->busy() || outcome.stopped == os::Cause::yielded;
    context.timetable.ran(key, met_writer ? Run::blocked_by_writer : Run::done, Instant::now());

    // A run that found nothing to do would only push real sweeps out of the history.
    if (!outcome.deleted.empty() || !outcome.failures.empty()) {
        note_sweep(context, enrolment, *target, outcome, {gc::Trigger::schedule, "schedule"});
        return;
    }
    if (context.schedule_of(enrolment) == Schedule::automatic && !outcome.plan->blocked() &&
        outcome.stopped == os::Cause::none) {
        Standing standing = context.roster.standing(key);
        standing.swept = wall_clock();
        context.roster.set_standing(key, std::move(standing));
    }
    note_plan(context, enrolment, outcome, gc::Trigger::schedule);
}

void visit(Context& context, const std::string& key, const os::Halt& halt) {
    const Turns::Turn turn(context.turns, key, halt);
    const auto enrolment = context.roster.enrolment(key);
    if (!enrolment) return context.timetable.remove(key);
    try {
        run(context, *enrolment, halt);
    } catch (const std::exception& problem) {
        halt.check();
        const bool met_collector = exit_of(problem) == Exit::lease_timeout;
        context.timetable.ran(key, met_collector ? Run::blocked_by_writer : Run::done, Instant::now());
        note_obstacle(context, enrolment->address,
                      {.since = wall_clock(), .message = problem.what(), .schedule_only = true});
    }
    halt.check(); // a run that was cut short is still due after a restart
    Standing standing = context.roster.standing(key);
    standing.visited = wall_clock();
    context.roster.set_standing(key, std::move(standing));
    context.roster.save(key);
}

} // namespace

Scheduler::Scheduler(Context& context, const os::Halt& shutdown, std::function<bool()> may_run)
    : context_(context), shutdown_(shutdown), may_run_(std::move(may_run)) {
    context_.reschedule = [this] { wake(); };
    thread_ = std::thread(&Scheduler::work, this);
}

Scheduler::~Scheduler() {
    wake();
    thread_.join();
    context_.reschedule = [] {};
}

void Scheduler::wake() {
    const std::scoped_lock lock(mutex_);
    wake_pending_ = true;
    woken_.notify_one();
}

void Scheduler::wait(std::optional<Duration> limit) {
    std::unique_lock lock(mutex_);
    const auto is_woken = [this] { return wake_pending_; };
    limit ? static_cast<void>(woken_.wait_for(lock, *limit, is_woken)) : woken_.wait(lock, is_woken);
    wake_pending_ = false;
}

void Scheduler::work() {
    for (bool has_run = false; shutdown_.cause() == os::Cause::none;) {
        if (!context_.config.is_current() || !context_.config.gist().problem.empty()) context_.config.refresh();
        const auto next = context_.timetable.next(Instant::now());
        if (!next || next->wait > Duration::zero() || !context_.config.gist().problem.empty() || !may_run_()) {
            if (std::exchange(has_run, false)) os::release_free_memory();
            const bool is_near = next && next->wait > Duration::zero() && next->wait < longest_wait;
            wait(next ? std::optional(is_near ? next->wait : longest_wait) : std::nullopt);
            continue;
        }
        has_run = true;
        try {
            visit(context_, next->key, shutdown_);
        } catch (const std::exception& problem) {
            spdlog::warn("{}: {}", inert(next->key), inert(problem.what()));
        }
    }
}

} // namespace awagc::service
