#include "daemon/service/methods/methods.hpp"
#include "daemon/service/methods/streamer.hpp"

namespace awagc::service {

proto::Outcomes add(const proto::AddParams& params, const Request& request, const Selector& selector,
                    Enroller& enroller, Follower& follower, const Locations& at) {
    proto::Selection selection = params.selection;
    if (params.follow) selection.scan = true;
    Selected selected = selector.select(selection, request);
    proto::Added added{.interval = selected.config->interval.value, .config = at.config};
    if (params.follow) std::erase_if(selected.specs, [&](const auto& spec) { return follower.was_withdrawn(spec.id); });
    if (params.follow && !params.dry_run) added.following = follower.follow(selector.finder.checked(selection));
    // Among many projects nobody would see that one's record had changed, so a scan only adds.
    if (selection.scan) {
        if (selected.specs.empty() && !params.follow) selector.finder.found_none(selection, "there");
        added.already_enrolled = std::erase_if(selected.specs, [&](const auto& spec) { return enroller.has(spec.id); });
        for (TargetSpec& spec : selected.specs) enroller.keep_options_if_renamed(spec);
    }
    for (TargetSpec& spec : selected.specs) enroller.keep_protective_flags(spec, *selected.config, request.halt);

    const auto add_one = [&](std::size_t position, const OpenTarget& open, proto::PerTarget<proto::Outcome>& result) {
        Streamer streamer(request, params.listing, {position, result.ref});
        result.body = enroller.enrol(open, streamer, params.dry_run ? Enroller::Mode::preview : Enroller::Mode::record);
    };
    return {.all = selected.for_each_target<proto::Outcome>(TargetOpener::Order::several_at_once, add_one),
            .added = added,
            .warnings = selected.warnings};
}

} // namespace awagc::service
