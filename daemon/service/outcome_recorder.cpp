#include "daemon/service/outcome_recorder.hpp"

#include "base/text.hpp"

#include "daemon/service/wire.hpp"

#include <spdlog/spdlog.h>

namespace awagc::service {
namespace {

/// How many failures and protected items one sweep may put in the history or the log.
constexpr std::size_t detail_limit = 100;

void log_sweep(const SweepRecord& sweep, const gc::Plan& plan) {
    const Account& account = sweep.account;
    const Account::Row going = account.total(Action::remove);
    spdlog::info("{}: swept by {}: deleted {} of {} ({} bytes, of which {} wait), failed {}",
                 inert(sweep.target.title()), inert(sweep.by), going.deleted, going.count, going.disk_bytes_deleted,
                 account.summary.disk_bytes_waiting, account.summary.failed);
    for (const auto& failure : account.failures) spdlog::error("{}", inert(failure.error));
    std::size_t logged = 0;
    for (gc::Index index = 0; index < plan.candidates().size() && logged < detail_limit; ++index) {
        if (about(plan[index].reason).group != Group::held) continue;
        spdlog::info("skipped {}: {}", inert(plan.label(index).path), token(plan[index].reason));
        ++logged;
    }
}

/// Damage comes before a writer, which will pass by itself.
Blocker blocker_in(const gc::Plan& plan, gc::Review review) {
    const auto blocked = plan.select(Action::blocked);
    const gc::Index worst =
        *std::ranges::max_element(blocked, {}, [&](gc::Index index) { return about(plan[index].reason).group; });
    const proto::Candidate first = to_wire(plan, worst);
    return {.since = wall_clock(),
            .reason = first.reason,
            .message = first.message.starts_with(first.path) ? first.message : first.path + ": " + first.message,
            .schedule_only = review == gc::Review::none && (!plan.damaged() || first.kind == Kind::policy)};
}

} // namespace

void update(TargetStatus& status, const gc::Plan& plan, const Account& account, gc::Review review) {
    const Account::Row going = account.total(Action::remove);
    status.planned_at = wall_clock();
    status.disk_bytes = 0;
    for (const Account::Row& row : account.reasons) status.disk_bytes += row.disk_bytes - row.disk_bytes_deleted;
    status.reclaimable_count = going.count - going.deleted;
    status.reclaimable_disk_bytes = going.disk_bytes - going.disk_bytes_deleted;
    if (review == gc::Review::by_person && status.blocked && status.blocked->schedule_only) return;

    if (plan.blocked()) {
        status.block(blocker_in(plan, review));
    } else if (!account.failures.empty()) {
        status.block({.since = wall_clock(),
                      .message = account.failures.front().error,
                      .schedule_only = review == gc::Review::none});
    } else {
        status.blocked.reset();
    }
}

bool OutcomeRecorder::is_usual(const OpenTarget& open) const {
    const Options& options = open.spec.options;
    if (!options.environment && !types_.find(open.spec.id.type)->variables.empty()) return false;
    return options.flags == (open.enrolment ? open.enrolment->options.flags : proto::Flags());
}

Account OutcomeRecorder::record_plan(const OpenTarget& open, const gc::Outcome& outcome, gc::Review review) const {
    Account account = account_of(outcome, Mode::dry_run, open.spec.id);
    if (!is_usual(open)) return account;
    monitor_.change(open.spec.id, [&](TargetStatus& status) { update(status, *outcome.plan, account, review); });
    monitor_.announce(proto::EventType::planned, open.spec.id);
    return account;
}

Account OutcomeRecorder::record_sweep(const OpenTarget& open, const gc::Outcome& outcome, gc::Review review,
                                      const Sweeper& sweeper) const {
    const TargetId& id = open.spec.id;
    Account account = account_of(outcome, Mode::sweep, id);
    SweepRecord sweep{
        .id = sweeper.sweep_id, .target = id, .time = wall_clock(), .by = sweeper.name, .account = account};
    for (const gc::Setting& setting : open.target.settings()) {
        sweep.settings.push_back({setting.name, setting.value, setting.source.where});
    }
    sweep.account.failures.resize(std::min(account.failures.size(), detail_limit));
    sweep.list(outcome);
    log_sweep(sweep, *outcome.plan);

    monitor_.change(id, [&, usual = is_usual(open)](TargetStatus& status) {
        if (account.failures.empty() && !account.stopped && !outcome.plan->blocked()) {
            status.swept_at = sweep.time;
            if (status.blocked && status.blocked->exit() == Exit::ok) status.blocked.reset(); // the writer has gone
        }
        if (usual) return update(status, *outcome.plan, account, review);
        if (outcome.deleted.empty()) return;
        status.planned_at.reset();
        status.reclaimable_count = status.reclaimable_disk_bytes = 0;
    });
    try {
        if (database_.storage() == Storage::stored) database_.record(sweep);
    } catch (const Failure& failure) {
        account.warnings.push_back(std::string("this sweep is not in the history: ") + failure.what());
        spdlog::warn("{}", inert(account.warnings.back()));
    }
    if (review == gc::Review::by_person) enrolments_.save(id); // a scheduled run saves at its end
    proto::Outcome shown = to_wire(account);
    monitor_.announce({.event = proto::EventType::swept,
                       .target = monitor_.describe(id),
                       .by = sweeper.name,
                       .summary = shown.summary,
                       .reasons = std::move(shown.reasons)});
    return account;
}

void OutcomeRecorder::record_longer_limits(const OpenTarget& open) const {
    if (!open.enrolment) return;
    Enrolment enrolment = *open.enrolment;
    bool changed = false;
    try {
        // First, since a variable must not displace a longer limit that a file now gives.
        changed = enrolment.raise(open.settings_as(open.enrolment->spec()));
    } catch (const Failure&) { // NOLINT(bugprone-empty-catch): the schedule reports it
    }
    if (const auto& environment = open.spec.options.environment)
        changed |= enrolment.lengthen(*environment, open.target.settings());
    if (changed) spdlog::info("{}: recording a longer retention", inert(enrolment.id.title()));
    if (enrolment.note_identity() || changed) enrolments_.amend(enrolment);
}

} // namespace awagc::service
