#include "daemon/service/wire.hpp"

#include "base/paths.hpp"

namespace awagc::service {
namespace {

proto::Summary summary_of(const Account& account) {
    const Account::Row going = account.total(Action::remove);
    const Account::Totals& totals = account.summary;
    const std::uint64_t leaving = account.dry_run ? going.disk_bytes : going.disk_bytes_deleted;
    return {.planned_delete = going.count,
            .deleted = going.deleted,
            .failed = totals.failed,
            .retained = account.total(Action::retain).count,
            .blocked = account.total(Action::blocked).count,
            .skipped = account.total(Action::skipped).count,
            .bytes_planned = totals.bytes_planned,
            .bytes_deleted = totals.bytes_deleted,
            .disk_bytes_planned = going.disk_bytes,
            .disk_bytes_deleted = going.disk_bytes_deleted,
            .disk_bytes_freed = leaving - totals.disk_bytes_waiting,
            .waiting = totals.waiting,
            .disk_bytes_waiting = totals.disk_bytes_waiting,
            .lease_held_ms = account.dry_run ? std::nullopt : std::optional(account.lease_held_ms)};
}

void assign(std::optional<std::string>& member, const std::string& text) {
    text.empty() ? member.reset() : static_cast<void>(member = text);
}

} // namespace

proto::Outcome to_wire(const Account& account) {
    proto::Outcome outcome{.dry_run = account.dry_run,
                           .lock_suppressed = account.lock_suppressed,
                           .summary = summary_of(account),
                           .waits_until = account.waits_until,
                           .warnings = account.warnings};
    if (!account.dry_run) {
        outcome.ending = {.lease_held_ms = account.lease_held_ms,
                          .yielded = account.stopped == Account::Stop::yielded,
                          .stopped = account.stopped ? from_token<proto::Stop>(token(*account.stopped)) : std::nullopt,
                          .remaining = account.remaining};
    }
    if (const auto& footprint = account.store_footprint) {
        outcome.store_footprint = {footprint->blob_count, footprint->blob_bytes};
    }
    for (const Account::Row& row : account.reasons) {
        outcome.reasons.push_back({row.kind, action_of(row.reason), row.reason, row.count, row.disk_bytes, row.deleted,
                                   row.disk_bytes_deleted});
    }
    for (const auto& [kind, id, path, error] : account.failures) outcome.failures.push_back({kind, id, path, error});
    return outcome;
}

std::vector<proto::Setting> to_wire(const std::vector<gc::Setting>& settings) {
    std::vector<proto::Setting> list;
    list.reserve(settings.size());
    for (const gc::Setting& setting : settings) list.push_back({setting.name, setting.value, setting.source.where});
    return list;
}

proto::Item to_wire(const gc::WaitingItem& item, const std::string& base) {
    return {item.kind,        item.id,   item.path ? std::optional(join(base, *item.path)) : std::nullopt,
            item.description, item.time, item.reason,
            item.disk_bytes};
}

proto::Item to_wire(const gc::Pin& pin, const std::string& base) {
    return {pin.kind, pin.id, pin.path ? std::optional(join(base, *pin.path)) : std::nullopt, pin.description,
            pin.time};
}

void to_wire(const gc::Plan& plan, gc::Index index, gc::Label& scratch, proto::Candidate& candidate) {
    const gc::Candidate& ours = plan[index];
    plan.label(index, scratch);
    candidate.kind = ours.kind;
    candidate.action = action_of(ours.reason);
    candidate.reason = ours.reason;
    assign(candidate.id, scratch.id);
    candidate.path = scratch.path;
    candidate.message = scratch.message.empty() ? about(ours.reason).explanation : scratch.message;
    assign(candidate.description, scratch.description);
    candidate.time = scratch.time;
    candidate.waits = ours.waits;
    candidate.bytes = ours.bytes;
    candidate.disk_bytes = ours.disk_bytes;
}

proto::Candidate to_wire(const gc::Plan& plan, gc::Index index) {
    gc::Label scratch;
    proto::Candidate candidate;
    to_wire(plan, index, scratch, candidate);
    return candidate;
}

} // namespace awagc::service
