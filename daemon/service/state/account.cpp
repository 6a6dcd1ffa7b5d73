#include "daemon/service/state/account.hpp"

namespace awagc::service {
namespace {

/// When a disk fails, a million errors say no more than a thousand.
constexpr std::size_t failure_limit = 1000;
/// How many items one sweep may put in the history; its counts cover them all.
constexpr std::size_t record_limit = 1000;

std::optional<Account::Stop> stop_of(os::Cause cause) {
    switch (cause) {
    case os::Cause::cancelled: return Account::Stop::cancelled;
    case os::Cause::shutdown: return Account::Stop::shutdown;
    case os::Cause::yielded: return Account::Stop::yielded;
    case os::Cause::none: break;
    }
    return std::nullopt;
}

/// Finds a candidate's row. Neighbours mostly share one, so the last is tried first.
class Rows {
public:
    Account::Row& of(const gc::Candidate& candidate) {
        if (last_ == nullptr || last_->reason != candidate.reason || last_->kind != candidate.kind) {
            const Account::Row empty{candidate.kind, candidate.reason};
            last_ = &rows_.try_emplace({candidate.kind, candidate.reason}, empty).first->second;
        }
        return *last_;
    }

    [[nodiscard]] std::vector<Account::Row> in_order() const {
        std::vector<Account::Row> all;
        all.reserve(rows_.size());
        for (const auto& [key, row] : rows_) all.push_back(row);
        return all;
    }

private:
    std::map<std::pair<Kind, Reason>, Account::Row> rows_;
    Account::Row* last_ = nullptr;
};

} // namespace

Account::Row Account::total(Action action) const {
    Row sum;
    for (const Row& row : reasons) {
        if (action_of(row.reason) != action) continue;
        sum.count += row.count;
        sum.disk_bytes += row.disk_bytes;
        sum.deleted += row.deleted;
        sum.disk_bytes_deleted += row.disk_bytes_deleted;
    }
    return sum;
}

Account account_of(const gc::Outcome& outcome, Mode mode, const TargetId& target) {
    const gc::Plan& plan = *outcome.plan;
    Account account{.dry_run = mode == Mode::dry_run,
                    .lock_suppressed = outcome.lock_suppressed,
                    .summary = {.failed = outcome.failures.size()},
                    .lease_held_ms = static_cast<double>(outcome.lease_held / std::chrono::microseconds(1)) / 1000,
                    .stopped = stop_of(outcome.stopped),
                    .remaining = outcome.remaining,
                    .warnings = plan.warnings,
                    .exit_code = outcome.exit()};
    account.warnings.append_range(outcome.warnings);
    if (plan.footprint) account.store_footprint = {plan.footprint->count, plan.footprint->bytes};

    const auto count_if_waiting = [&](const gc::Candidate& candidate) {
        if (!candidate.waits) return;
        ++account.summary.waiting;
        account.summary.disk_bytes_waiting += candidate.disk_bytes;
        account.waits_until = plan.waits_until;
    };
    Rows rows;
    for (const gc::Candidate& candidate : plan.candidates()) {
        Account::Row& row = rows.of(candidate);
        ++row.count;
        row.disk_bytes += candidate.disk_bytes;
        if (disposable(candidate.reason)) account.summary.bytes_planned += candidate.bytes;
        if (account.dry_run) count_if_waiting(candidate);
    }
    for (const gc::Index index : outcome.deleted) {
        Account::Row& row = rows.of(plan[index]);
        ++row.deleted;
        row.disk_bytes_deleted += plan[index].disk_bytes;
        account.summary.bytes_deleted += plan[index].bytes;
        count_if_waiting(plan[index]);
    }
    account.reasons = rows.in_order();

    for (const auto& [kind, label, error] : outcome.failures) {
        if (account.failures.size() == failure_limit) break;
        account.failures.push_back(
            {kind, unless_empty(label.id), label.path.empty() ? target.root : label.path, error});
    }
    return account;
}

void SweepRecord::list(const gc::Outcome& outcome) {
    for (const gc::Index index : outcome.deleted) {
        const gc::Candidate& candidate = (*outcome.plan)[index];
        if (is_bulk(candidate.kind)) continue;
        if (records.size() == record_limit) {
            ++records_omitted;
            continue;
        }
        const gc::Label label = outcome.plan->label(index);
        records.push_back({candidate.kind, unless_empty(label.id),
                           has_own_path(candidate.kind) ? std::optional(label.path) : std::nullopt,
                           unless_empty(label.description), label.time, candidate.reason});
    }
}

} // namespace awagc::service
