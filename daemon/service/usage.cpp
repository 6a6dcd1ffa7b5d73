#include "daemon/gc/sweep.hpp"
#include "daemon/service/methods.hpp"
#include "daemon/service/report.hpp"
#include "daemon/service/selection.hpp"
#include "daemon/service/visit.hpp"
#include "proto/json.hpp"

namespace awagc::service {
namespace {

Json kinds_json(const Tally& tally) {
    std::map<Kind, std::pair<Count, Count>> kinds; // all, and what may go
    for (const auto& [key, row] : tally.rows) {
        // What blocks and takes no space is a lock, or a record that is listed as retained too.
        if (action_of(key.second) == Action::blocked && row.listed.disk_bytes == 0) continue;
        kinds[key.first].first.add(row.listed);
        if (disposable(key.second)) kinds[key.first].second.add(row.listed);
    }
    Json list = Json::array();
    for (const auto& [kind, counts] : kinds) {
        list.push_back({{"kind", token(kind)},
                        {"count", counts.first.count},
                        {"disk_bytes", counts.first.disk_bytes},
                        {"reclaimable_count", counts.second.count},
                        {"reclaimable_disk_bytes", counts.second.disk_bytes}});
    }
    return list;
}

Json usage_of(gc::Target& target, const gc::Job& job) {
    const gc::Outcome outcome = gc::dry_run(target, job);
    Json result{{"kinds", kinds_json(Tally(outcome))},
                {"blocked", outcome.plan->blocked()},
                {"warnings", outcome.plan->warnings},
                {"exit_code", outcome.exit()}};
    for (const std::int64_t keep_last : {50, 20, 10, 1}) {
        auto plan = target.plan_keeping(job, keep_last);
        if (!plan) break;
        const bool blocked = plan->blocked();
        Count freed;
        for (const gc::Candidate& candidate : plan->candidates()) {
            if (!blocked && disposable(candidate.reason)) freed.add(candidate);
        }
        result["keep_last"].push_back(
            {{"keep_last", keep_last}, {"count", freed.count}, {"disk_bytes", freed.disk_bytes}, {"blocked", blocked}});
    }
    return result;
}

} // namespace

Json usage(Context& context, const Call& call) {
    Params params(call.params);
    Selection selection(params);
    selection.options.all = true;
    params.finish();

    const Config config = context.config.read();
    gc::Listener nobody;
    return visit_each(
        context, config, selection.choose(context, config), call.halt,
        [&](std::size_t, const Chosen&, gc::Target& target) { return usage_of(target, {call.halt, nobody}); });
}

} // namespace awagc::service
