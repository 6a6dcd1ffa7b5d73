#include "daemon/gc/sweep.hpp"
#include "daemon/os/processes.hpp"
#include "daemon/service/journal.hpp"
#include "daemon/service/methods.hpp"
#include "daemon/service/report.hpp"
#include "daemon/service/selection.hpp"
#include "daemon/service/streamer.hpp"
#include "daemon/service/visit.hpp"
#include "proto/json.hpp"

#include <fmt/core.h>

namespace awagc::service {

Json plan(Context& context, const Call& call) {
    Params params(call.params);
    const Selection selection(params);
    const Listing listing(params);
    params.finish();

    const Config config = context.config.read();
    Offer offer{.targets = selection.choose(context, config)};
    Json result = visit_each(context, config, offer.targets, call.halt,
                             [&](std::size_t position, const Chosen& chosen, gc::Target& target) {
                                 Streamer streamer(call, listing, position, chosen.address);
                                 const Tallied outcome(gc::dry_run(target, {call.halt, streamer}));
                                 offer.confirmed.emplace(chosen.address.key(), outcome.plan->offered());
                                 note_plan(context, chosen, outcome, gc::Trigger::request);
                                 Json report = outcome_json(outcome, Mode::dry_run);
                                 report["has_trash"] = outcome.plan->has_trash;
                                 report["candidates_bounded"] = streamer.bounds(*outcome.plan);
                                 return report;
                             });
    result["plan_id"] = context.offers.add(std::move(offer), wall_clock());
    return result;
}

Json sweep(Context& context, const Call& call) {
    Params params(call.params);
    const Selection selection(params);
    const Listing listing(params);
    const std::string plan_id = params.text("plan_id");
    const bool yes = params.flag("yes");
    params.finish();
    if (plan_id.empty() && !yes) throw Failure(Exit::usage, "sweep needs the plan_id of a plan, or yes: true");
    if (!selection.given() && !Chosen{{Type::agents}, selection.options}.flags().empty()) {
        throw Failure(Exit::usage, "flags need root, cwd, rule or everywhere; a plan_id alone brings its plan's");
    }

    const Config config = context.config.read();
    auto offer = plan_id.empty() ? std::nullopt : std::optional(context.offers.take(plan_id, wall_clock()));
    const auto targets = offer && !selection.given() ? offer->targets : selection.choose(context, config);
    const Sweeper sweeper{gc::Trigger::request,
                          fmt::format("{} (pid {})", os::process_name(call.caller_pid), call.caller_pid)};
    return visit_each(
        context, config, targets, call.halt, [&](std::size_t position, const Chosen& chosen, gc::Target& target) {
            Streamer streamer(call, listing, position, chosen.address);
            // Of a target that the plan did not cover, nothing is confirmed.
            const gc::Confirmed* confirmed = offer ? &offer->confirmed[chosen.address.key()] : nullptr;
            const Tallied outcome(gc::sweep(target, {call.halt, streamer, gc::Trigger::request, confirmed}));
            Json report = outcome_json(outcome, Mode::sweep);
            report["candidates_bounded"] = streamer.bounds(*outcome.plan);
            const std::string warning = note_sweep(context, chosen, target, outcome, sweeper);
            if (!warning.empty()) report["warnings"].push_back(warning);
            return report;
        });
}

} // namespace awagc::service
