#include "daemon/os/deadline.hpp"
#include "daemon/service/methods/methods.hpp"

namespace awagc::service {
namespace {

/// The schedule keeps an enrolled target's plan current. Editors ask at every redraw, so a project that is not
/// enrolled reuses its plan for a minute.
bool has_current_plan(const proto::TargetStatus& target) {
    if (target.blocked && target.blocked->stalled) return true;
    return target.planned_at &&
           (target.enrolled || std::chrono::abs(wall_clock() - *target.planned_at) < std::chrono::minutes(1));
}

} // namespace

proto::Status status(const proto::StatusParams& params, const Request& request, const Selector& selector,
                     const OutcomeRecorder& recorder, TargetMonitor& monitor, const Overview& overview) {
    if (!selector.config.is_current()) selector.config.refresh();
    overview.waiting.read_unread();
    if (!params.path) return overview.of_enrolled();

    const proto::Selection selection = selector.finder.checked({.cwd = params.path, .env = params.env});
    if (auto stalled = overview.stalled_around(*params.path); !stalled.empty()) return overview.of(stalled);
    std::vector<TargetId> ids;
    for (TargetSpec spec : selector.finder.nearest(selection, os::real_path(*params.path))) {
        ids.push_back(spec.id);
        const proto::TargetStatus known = monitor.describe(spec.id);
        if (has_current_plan(known)) continue;
        if (known.flags) spec.options = {.flags = known.flags->flags, .environment = spec.options.enrolled_environment};
        try {
            const auto round = selector.opener.round_of({spec});
            selector.opener.with_target(spec, *selector.config.read(), *round, request.halt,
                                        [&](const OpenTarget& open) {
                                            if (has_current_plan(monitor.describe(spec.id)))
                                                return; // another request was quicker
                                            recorder.record_plan(open, Inspection(open).outcome, gc::Review::by_person);
                                        });
        } catch (const Failure& failure) {
            monitor.failed(spec.id, failure, gc::Review::by_person);
        }
    }
    return overview.of(ids);
}

} // namespace awagc::service
