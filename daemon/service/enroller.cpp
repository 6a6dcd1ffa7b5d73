#include "daemon/service/enroller.hpp"

#include "base/text.hpp"
#include "daemon/gc/sweep.hpp"
#include "daemon/service/outcome_recorder.hpp"
#include "daemon/service/wire.hpp"

#include <spdlog/spdlog.h>

namespace awagc::service {
namespace {

/// Without the flags that widen a sweep, which each `add` says anew.
proto::Flags protective_part(proto::Flags flags) {
    flags.all = false;
    flags.age_by.reset();
    flags.max_size.reset();
    return flags;
}

} // namespace

void Enroller::keep_protective_flags(TargetSpec& spec, const Config& config, const os::Halt& halt) const {
    Options& options = spec.options;
    options.enrolled_environment.clear();
    proto::Flags recorded = protective_part(options.enrolled_flags);
    if (!recorded.given().empty() && protective_part(options.flags).given().empty()) {
        recorded.all = options.flags.all;
        recorded.age_by = options.flags.age_by;
        recorded.max_size = options.flags.max_size;
        const auto applies = [](const gc::Setting& setting) {
            return setting.source.origin == gc::Source::Origin::enrolment;
        };
        try {
            opener_.with_target(spec, config, *opener_.round_of({spec}), halt, [&](const OpenTarget& open) {
                if (std::ranges::none_of(open.target.settings(), applies)) recorded = options.flags;
            });
        } catch (const Failure&) { // NOLINT(bugprone-empty-catch): enrolling it fails too, and says why
        }
        options.flags = recorded;
    }
    options.enrolled_flags = {};
}

void Enroller::keep_options_if_renamed(TargetSpec& spec) const {
    if (const auto old = enrolments_.before_renaming(spec.id)) spec.options = old->spec().options;
}

proto::Outcome Enroller::enrol(const OpenTarget& open, gc::Listener& listener, Mode mode) {
    const TargetId& id = open.spec.id;
    const auto settings = open.target.settings();
    gc::Consent consent = open.consent(gc::Confirmation::everything(), gc::Review::none);
    consent.unseen.clear(); // they are being shown now
    const gc::Outcome outcome = gc::dry_run(open.target, {open.halt, listener, consent, gc::Review::none});
    const Account account = account_of(outcome, service::Mode::dry_run, id);

    proto::Outcome shown = to_wire(account);
    shown.settings = to_wire(settings);
    shown.enrolled = {monitor_.schedule_given(open.target.schedule()), wall_clock() + open.config.interval.value};
    const auto unfit = open.target.unfit_for_schedule();
    if (unfit) shown.warnings.push_back("the schedule passes this target over: " + *unfit);
    if (const auto tightened =
            open.enrolment ? open.enrolment->tightened_by(settings, gc::Review::none) : std::nullopt) {
        shown.warnings.push_back("the schedule now keeps less: " + *tightened);
    }
    if (mode == Mode::preview) return shown;

    monitor_.change(id, [&](TargetStatus& status) {
        status.visited_at = wall_clock();
        status.own_schedule = open.target.schedule();
        update(status, *outcome.plan, account, gc::Review::none);
        if (unfit) status.block({wall_clock(), std::nullopt, *unfit, true, Exit::bad_config});
    });
    const auto before_renaming = enrolments_.before_renaming(id);
    enrolments_.enrol(Enrolment::of(open.spec, settings));
    timetable_.add(id.key(), wall_clock(), Instant::now());
    spdlog::info("{}: enrolled", inert(id.title()));
    monitor_.announce(proto::EventType::enrolled, id);
    // Another project may have taken the old name, and then keeps its record.
    if (before_renaming && !identity_of(before_renaming->id)) withdraw(before_renaming->id, open.halt);
    return shown;
}

void Enroller::withdraw(const TargetId& id, const os::Halt& halt) {
    enrolments_.withdraw(id);
    timetable_.remove(id.key());
    locks_.stop_unreviewed(id);
    try {
        const TargetLocks::Lock ended(locks_, id, halt, std::chrono::seconds(1));
    } catch (const Failure&) { // NOLINT(bugprone-empty-catch): a stalled run stops when it wakes
    }
    spdlog::info("{}: withdrawn", inert(id.title()));
    monitor_.announce(proto::EventType::withdrawn, id);
}

} // namespace awagc::service
