#include "daemon/service/schedule/scheduled_run.hpp"

#include "base/text.hpp"

#include <spdlog/spdlog.h>

namespace awagc::service {

using Run = Timetable::Run;

Run ScheduledRun::collect(const OpenTarget& open) const {
    const TargetId& id = open.spec.id;
    const auto own_schedule = open.target.schedule();
    monitor.change(id, [&](TargetStatus& status) { status.own_schedule = own_schedule; });
    recorder.record_longer_limits(open);
    if (const auto unfit = open.target.unfit_for_schedule()) throw Failure(Exit::bad_config, *unfit);

    const bool trusts_clock = timetable.trusts_clock(id.key(), Instant::now());
    if (!trusts_clock) spdlog::info("{}: over a week has passed, so this run only plans", inert(id.title()));
    const bool sweeps = trusts_clock && monitor.schedule_given(own_schedule) == Schedule::automatic;
    if (sweeps) locks.mark_unreviewed(id);
    if (!enrolments.find(id)) return Run::done; // withdrawn before the mark could be seen

    gc::Listener nobody;
    const Sweeper sweeper = Sweeper::named("schedule");
    const gc::Consent consent =
        open.consent(gc::Confirmation::everything(), gc::Review::none, Undoable::if_doubtful, sweeper);
    const gc::Outcome outcome = open.collect({open.halt, nobody, consent, gc::Review::none, os::Priority::background},
                                             sweeps ? Mode::sweep : Mode::dry_run);

    // A run that found nothing to do would only push real sweeps out of the history.
    if (!outcome.deleted.empty() || !outcome.failures.empty()) {
        recorder.record_sweep(open, outcome, gc::Review::none, sweeper);
    } else {
        if (sweeps && !outcome.plan->blocked() && outcome.stopped == os::Cause::none) {
            monitor.change(id, [](TargetStatus& status) { status.swept_at = wall_clock(); });
        }
        recorder.record_plan(open, outcome, gc::Review::none);
    }
    return outcome.plan->busy() || outcome.stopped == os::Cause::yielded ? Run::blocked_by_writer : Run::done;
}

void ScheduledRun::operator()(const TargetId& id, Round& round, const os::Halt& shutdown) const {
    const auto enrolment = enrolments.find(id);
    if (!enrolment) return;
    Run run = Run::done;
    try {
        opener.with_target(enrolment->spec(), *config.read(), round, shutdown, [&](const OpenTarget& open) {
            // Otherwise `add` or `remove` came while this run waited for the target.
            if (open.enrolment == enrolment) run = collect(open);
        });
    } catch (const os::Halted&) { // NOLINT(bugprone-empty-catch): it was told to stop, and had deleted nothing
    } catch (const std::exception& problem) {
        if (exit_of(problem) == Exit::lease_timeout) run = Run::blocked_by_writer;
        monitor.failed(id, os::as_failure(problem), gc::Review::none);
    }
    if (shutdown.cause() == os::Cause::none) { // a run that was cut short is still due after a restart
        timetable.ran(id.key(), run, Instant::now());
        monitor.change(id, [](TargetStatus& status) { status.visited_at = wall_clock(); });
    }
    enrolments.save(id);
}

} // namespace awagc::service
