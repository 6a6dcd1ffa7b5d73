#include "daemon/service/methods/item_search.hpp"
#include "daemon/service/methods/methods.hpp"
#include "daemon/service/methods/waiting_search.hpp"
#include "daemon/service/wire.hpp"

namespace awagc::service {
namespace {

proto::Why explain(const OpenTarget& open, const Inspection& seen, gc::Index index) {
    const gc::Plan& plan = *seen.outcome.plan;
    const ReasonInfo& reason = about(plan[index].reason);
    std::vector<gc::Setting> settings = open.target.settings();
    std::erase_if(settings,
                  [&](const gc::Setting& setting) { return !setting.decides(reason.reason, plan[index].row); });
    const gc::References references = open.target.references(seen.job, plan, index);
    proto::Why result{.candidate = to_wire(plan, index),
                      .explanation = std::string(reason.explanation),
                      .remedy = unless_empty(plan.label(index).remedy).value_or(std::string(reason.remedy)),
                      .settings = to_wire(settings),
                      .target_blocked = plan.blocked(),
                      .file = references.file,
                      .sole_disk_bytes = references.sole_disk_bytes};
    result.pinned =
        seen.consent.pins->objection_to(plan[index].kind, plan.label(index)).value_or(gc::Decision()).reason ==
        Reason::pinned;
    if (references.holders) {
        auto& holders = result.holders.emplace();
        for (const gc::Index holder : *references.holders) holders.push_back(to_wire(plan, holder));
    }
    return result;
}

proto::Why explain_removed(proto::TargetRef target, const proto::Item& item, proto::Removal removal,
                           std::string remedy) {
    const Reason reason = item.reason.value_or(Reason::not_confirmed);
    const std::string explanation(item.reason ? about(reason).explanation : "the history does not give the reason");
    return {.ref = std::move(target),
            .candidate = {item.kind, Action::remove, reason, item.id, item.path.value_or(""), explanation,
                          item.description, item.time, removal.waits_until.has_value(), 0, item.disk_bytes.value_or(0)},
            .explanation = explanation,
            .remedy = std::move(remedy),
            .removed = std::move(removal)};
}

std::optional<proto::Why> why_waiting(const proto::ItemParams& params, const Request& request, const Selector& selector,
                                      WaitingTable& waiting) {
    const auto found = find_waiting(ItemName(params), batches_for(params, request, selector, waiting).batches);
    if (!found) return std::nullopt;
    const gc::BatchHeader& header = found->batch.header;
    const proto::Item item = to_wire(found->item, found->batch.base);
    return explain_removed(selector.types.ref(found->batch.target()), item,
                           {header.sweep_id, header.time, header.by, waiting.sum({found->batch}).waits_until},
                           "It waits in the undo window. To put it back:\nawagc-client undo " +
                               shell_quoted(item.id.value_or(item.path.value_or(""))));
}

std::optional<proto::Why> why_gone(const ItemName& name, const TargetTypes& types, StateDatabase& database) {
    std::optional<proto::Why> answer;
    BestFit best(name);
    database.each_sweep({}, [&](const SweepRecord& sweep) {
        for (const auto& [kind, id, path, description, time, reason] : sweep.records) {
            const bool was_exact = best.is_exact();
            if (!best.offer(kind, id.value_or(""), path.value_or("")) || (answer && was_exact == best.is_exact()))
                continue;
            answer =
                explain_removed(types.ref(sweep.target), {kind, id, path, description, time, reason},
                                {sweep.id, sweep.time, sweep.by}, "It cannot come back: its space has been freed.");
        }
        return !best.is_exact();
    });
    return best.is_found() ? answer : std::nullopt;
}

} // namespace

proto::Why why(const proto::ItemParams& params, const Request& request, const Selector& selector, WaitingTable& waiting,
               StateDatabase& database) {
    std::optional<proto::Why> answer;
    std::string caveats;
    const auto found = [&](const OpenTarget& open, const Inspection& seen, gc::Index index) {
        answer = explain(open, seen, index);
        answer->ref = selector.types.ref(open.spec.id);
    };
    try {
        find_candidate(params, request, selector, found, caveats);
    } catch (const Failure& failure) {
        if (failure.exit() != Exit::not_found) throw;
        caveats += std::string("; ") + failure.what();
    }
    if (!answer) answer = why_waiting(params, request, selector, waiting);
    if (const ItemName name(params); !answer && !name.exists()) answer = why_gone(name, selector.types, database);
    if (!answer) throw Failure(Exit::not_found, no_such_item(params, caveats));
    return *answer;
}

} // namespace awagc::service
