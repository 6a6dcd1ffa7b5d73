#include "daemon/service/methods/methods.hpp"
#include "daemon/service/wire.hpp"

namespace awagc::service {
namespace {

proto::TargetUsage usage_in(const Account& account, const TargetType& type) {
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
        if (usage.blocked) continue;
        usage.space.reclaimable_disk_bytes += row.disk_bytes;
        if (std::ranges::contains(type.kinds_under_all, row.kind)) usage.needs_all_disk_bytes += row.disk_bytes;
    }
    return usage;
}

/// On each kind of history, and on the largest logs that are still open. Largest first.
std::vector<proto::Advice> advice_on(const gc::Plan& plan) {
    constexpr std::size_t advice_limit = 10;
    std::vector<proto::Advice> advice;
    std::map<std::uint8_t, std::size_t> by_row;
    for (gc::Index index = 0; index < plan.candidates().size(); ++index) {
        const gc::Candidate& candidate = plan[index];
        if (candidate.kind == Kind::log && candidate.reason == Reason::in_use) {
            gc::Label label = plan.label(index);
            advice.push_back({candidate.disk_bytes, std::move(label.path), std::move(label.message)});
        } else if (candidate.reason == Reason::history_kept) {
            const auto [row, is_new] = by_row.try_emplace(candidate.row, advice.size());
            if (is_new) advice.push_back({0, plan.label(index).description, plan.label(index).remedy});
            advice[row->second].disk_bytes += candidate.disk_bytes;
        }
    }
    std::ranges::stable_sort(advice, std::greater(), &proto::Advice::disk_bytes);
    advice.resize(std::min(advice.size(), advice_limit));
    return advice;
}

enum class Detail : std::uint8_t { sizes, alternatives };

proto::Usage usage_of(proto::Selection selection, const Request& request, const Selector& selector, Detail detail) {
    selection.flags.all = true;
    const Selected selected = selector.select(selection, request);
    const auto measure = [&](std::size_t, const OpenTarget& open, proto::PerTarget<proto::TargetUsage>& result) {
        const Inspection seen(open);
        proto::TargetUsage& body = result.body.emplace(
            usage_in(account_of(seen.outcome, Mode::dry_run, open.spec.id), *selector.types.find(open.spec.id.type)));
        body.advice = advice_on(*seen.outcome.plan);
        open.settle(seen.job);
        body.waiting = open.waiting.sum(open.waiting.of(open.spec.id));
        if (detail == Detail::alternatives) body.keep_last = open.target.alternatives(seen.job);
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

} // namespace

proto::Usage usage(const proto::Selection& params, const Request& request, const Selector& selector) {
    return usage_of(params, request, selector, Detail::alternatives);
}

proto::Usage scan(const proto::Selection& params, const Request& request, const Selector& selector) {
    proto::Selection selection = params;
    selection.scan = true;
    selection.cwd.reset(); // without a root, that leaves the home folder
    proto::Usage result = usage_of(selection, request, selector, Detail::sizes);
    // It is the first step towards a sweep, so it counts what that would take.
    for (auto& target : result.all.targets) {
        if (!target.body || params.flags.all) continue;
        target.body->space.reclaimable_disk_bytes -= target.body->needs_all_disk_bytes;
        result.total.reclaimable_disk_bytes -= target.body->needs_all_disk_bytes;
    }
    const auto size_of = [](const auto& target) { return target.body ? target.body->space.disk_bytes : 0; };
    std::ranges::stable_sort(result.all.targets, std::greater(), size_of);
    return result;
}

} // namespace awagc::service
