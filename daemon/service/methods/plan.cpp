#include "daemon/service/methods/methods.hpp"
#include "daemon/service/methods/streamer.hpp"
#include "daemon/service/wire.hpp"

namespace awagc::service {

proto::Outcomes plan(const proto::PlanParams& params, const Request& request, const Selector& selector,
                     const OutcomeRecorder& recorder, PendingPlans& plans) {
    const Selected selected = selector.select(params.selection, request);
    const Undoable undoable = params.undoable ? Undoable::everything : Undoable::if_doubtful;
    PendingPlan pending{.targets = selected.specs, .undoable = undoable};
    for (const TargetSpec& spec : selected.specs) pending.confirmed.emplace(spec.id.key(), gc::Confirmation::only({}));

    const auto plan_one = [&](std::size_t position, const OpenTarget& open, proto::PerTarget<proto::Outcome>& result) {
        Streamer streamer(request, params.listing, {position, result.ref});
        const gc::Consent consent = open.consent(gc::Confirmation::everything(), gc::Review::by_person, undoable);
        const gc::Outcome outcome = open.collect({open.halt, streamer, consent, gc::Review::by_person}, Mode::dry_run);
        pending.confirmed.at(open.spec.id.key()) = outcome.plan->shown();

        proto::Outcome& body = result.body.emplace(to_wire(recorder.record_plan(open, outcome, gc::Review::by_person)));
        body.has_trash = outcome.plan->has_trash;
        if (open.is_below_min_free()) body.below_min_free = true;
        body.candidates_bounded = streamer.bounds(*outcome.plan);
        result.exit_code = outcome.exit();
    };
    proto::Outcomes result{selected.for_each_target<proto::Outcome>(TargetOpener::Order::several_at_once, plan_one)};
    result.plan_id = plans.add(std::move(pending), wall_clock());
    result.warnings = selected.warnings;
    return result;
}

} // namespace awagc::service
