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
    for (const TargetSpec& spec : selector.finder.nearest(selection, os::real_path(*params.path))) {
        ids.push_back(spec.id);
        if (!has_current_plan(monitor.describe(spec.id))) plan_for_status(spec, request, selector, recorder, monitor);
    }
    return overview.of(ids);
}

void plan_for_status(TargetSpec spec, const Request& request, const Selector& selector, const OutcomeRecorder& recorder,
                     TargetMonitor& monitor) {
    const auto enrolled = monitor.describe(spec.id).flags;
    spec.options =
        enrolled ? Options{enrolled->flags, spec.options.enrolled_environment} : Options{{}, spec.options.environment};
    try {
        selector.opener.with_target(spec, *selector.config.read(), *selector.opener.round_of({spec}), request.halt,
                                    [&](const OpenTarget& open) {
                                        // Another request may have been quicker.
                                        if (!has_current_plan(monitor.describe(spec.id)))
                                            recorder.record_plan(open, Inspection(open).outcome, gc::Review::by_person);
                                    });
    } catch (const Failure& failure) {
        monitor.failed(spec.id, failure, gc::Review::by_person);
    }
}

} // namespace awagc::service
