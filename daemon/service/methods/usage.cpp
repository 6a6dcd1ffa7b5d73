#include "daemon/service/methods/methods.hpp"
#include "daemon/service/wire.hpp"

namespace awagc::service {
namespace {

proto::TargetUsage usage_in(const Account& account) {
    proto::TargetUsage usage{.blocked = account.total(Action::blocked).count > 0, .warnings = account.warnings};
    for (const proto::ReasonCount& row : to_wire(account).reasons) {
        if (about(row.reason).group == Group::held || row.action == Action::blocked) usage.held_back.push_back(row);
        // What blocks and takes no space is a lock, and no item.
        if (row.action == Action::blocked && row.disk_bytes == 0) continue;
        if (usage.kinds.empty() || usage.kinds.back().kind != row.kind) usage.kinds.push_back({row.kind});
        proto::KindUsage& kind = usage.kinds.back();
        kind.count += row.count;
        kind.disk_bytes += row.disk_bytes;
        usage.space.disk_bytes += row.disk_bytes;
        if (row.action != Action::remove) continue;
        kind.reclaimable_count += row.count;
        kind.reclaimable_disk_bytes += row.disk_bytes;
        if (!usage.blocked) usage.space.reclaimable_disk_bytes += row.disk_bytes;
    }
    return usage;
}

} // namespace

proto::Usage usage(const proto::Selection& params, const Request& request, const Selector& selector) {
    proto::Selection selection = params;
    selection.flags.all = true;
    const Selected selected = selector.select(selection, request);
    const auto measure = [&](std::size_t, const OpenTarget& open, proto::PerTarget<proto::TargetUsage>& result) {
        const Inspection seen(open);
        proto::TargetUsage& body = result.body.emplace(usage_in(account_of(seen.outcome, Mode::dry_run, open.spec.id)));
        body.keep_last = open.target.alternatives(seen.job);
        result.exit_code = seen.outcome.exit();
    };
    proto::Usage result{selected.for_each_target<proto::TargetUsage>(TargetOpener::Order::several_at_once, measure)};
    for (const auto& target : result.all.targets) {
        if (!target.body) continue;
        result.total.disk_bytes += target.body->space.disk_bytes;
        result.total.reclaimable_disk_bytes += target.body->space.reclaimable_disk_bytes;
    }
    result.warnings = selected.warnings;
    return result;
}

} // namespace awagc::service
