#include "daemon/service/methods/item_search.hpp"
#include "daemon/service/methods/methods.hpp"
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
    if (references.holders) {
        auto& holders = result.holders.emplace();
        for (const gc::Index holder : *references.holders) holders.push_back(to_wire(plan, holder));
    }
    return result;
}

} // namespace

proto::Why why(const proto::ItemParams& params, const Request& request, const Selector& selector) {
    proto::Why answer;
    std::string caveats;
    const auto found = [&](const OpenTarget& open, const Inspection& seen, gc::Index index) {
        answer = explain(open, seen, index);
        answer.ref = selector.types.ref(open.spec.id);
    };
    if (find_candidate(params, request, selector, found, caveats)) return answer;
    throw Failure(Exit::not_found, "no candidate has the id or path " + params.item.value_or("") + caveats);
}

} // namespace awagc::service
