#include "daemon/service/methods/methods.hpp"
#include "daemon/service/methods/streamer.hpp"
#include "daemon/service/wire.hpp"

namespace awagc::service {
namespace {

gc::Confirmation confirmation_for(const std::optional<PendingPlan>& shown, const TargetId& target) {
    if (!shown) return gc::Confirmation::everything();
    const auto found = shown->confirmed.find(target.key());
    return found != shown->confirmed.end() ? found->second : gc::Confirmation::only({});
}

} // namespace

proto::Outcomes sweep(const proto::SweepParams& params, const Request& request, const Selector& selector,
                      const OutcomeRecorder& recorder, PendingPlans& plans) {
    const proto::Selection& selection = params.plan.selection;
    if (!params.plan_id && !params.yes) throw Failure(Exit::usage, "sweep needs the plan_id of a plan, or yes: true");
    if (!selection.is_given() && !selection.flags.given().empty()) {
        throw Failure(Exit::usage, "flags need root, cwd, rule or everywhere; a plan_id alone brings its plan's");
    }
    Selected selected =
        selection.is_given() || !params.plan_id ? selector.select(selection, request) : selector.exactly({}, request);
    const auto shown = params.plan_id ? std::optional(plans.take(*params.plan_id, wall_clock())) : std::nullopt;
    if (shown && !selection.is_given()) selected.specs = shown->targets;

    const Undoable undoable = params.plan.undoable ? Undoable::everything
                              : shown              ? shown->undoable
                                                   : Undoable::if_doubtful;
    const Sweeper sweeper = Sweeper::named(request.caller());
    const auto sweep_one = [&](std::size_t position, const OpenTarget& open, proto::PerTarget<proto::Outcome>& result) {
        recorder.record_longer_limits(open);
        Streamer streamer(request, params.plan.listing, {position, result.ref});
        const gc::Consent consent =
            open.consent(confirmation_for(shown, open.spec.id), gc::Review::by_person, undoable, sweeper);
        const gc::Outcome outcome = open.collect({open.halt, streamer, consent, gc::Review::by_person}, Mode::sweep);

        proto::Outcome& body =
            result.body.emplace(to_wire(recorder.record_sweep(open, outcome, gc::Review::by_person, sweeper)));
        if (body.ending) body.ending->sweep_id = sweeper.sweep_id;
        if (open.is_below_min_free()) body.below_min_free = true;
        body.candidates_bounded = streamer.bounds(*outcome.plan);
        result.exit_code = outcome.exit();
    };
    return {.all = selected.for_each_target<proto::Outcome>(TargetOpener::Order::in_turn, sweep_one),
            .warnings = selected.warnings};
}

} // namespace awagc::service
