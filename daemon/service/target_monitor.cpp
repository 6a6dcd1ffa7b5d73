#include "daemon/service/target_monitor.hpp"

#include "base/text.hpp"
#include "daemon/service/notifier.hpp"

#include <spdlog/spdlog.h>

namespace awagc::service {
namespace {

using proto::EventType;

/// Damage and bad settings do not pass by themselves. Anything else gets a day to.
bool needs_person(const Blocker& blocker) {
    const bool is_lasting = blocker.exit() == Exit::damaged || blocker.exit() == Exit::bad_config;
    return !blocker.told && (is_lasting || wall_clock() - blocker.since >= std::chrono::days(1));
}

std::string remedy_for(const Blocker& blocker) {
    if (blocker.reason) return std::string(about(*blocker.reason).remedy);
    if (blocker.exit_code == Exit::bad_config) return "Correct that setting.";
    return "Make it available again, or withdraw it with `awagc-client remove`.";
}

} // namespace

Schedule TargetMonitor::schedule_given(std::optional<Schedule> own) const {
    return combine(config_.last_valid()->schedule.value, own).value_or(Schedule::manual);
}

proto::TargetStatus TargetMonitor::describe(const TargetId& id) const {
    const TargetStatus status = enrolments_.status(id);
    proto::TargetStatus shown{.ref = types_.ref(id),
                              .next_run_at = timetable_.due_at(id.key(), Instant::now()),
                              .reclaimable_count = status.reclaimable_count,
                              .reclaimable_disk_bytes = status.reclaimable_disk_bytes,
                              .waiting = waiting_.sum(waiting_.of(id)),
                              .planned_at = status.planned_at,
                              .swept_at = status.swept_at,
                              .visited_at = status.visited_at};
    if (const auto enrolment = enrolments_.find(id)) {
        shown.enrolled = true;
        shown.flags = {enrolment->options.flags};
        shown.schedule = schedule_given(status.own_schedule);
    }
    if (const auto& blocker = status.blocker()) {
        shown.blocked = proto::Blocker{
            blocker->since,      blocker->reason, blocker->message, blocker->schedule_only, status.stalled.has_value(),
            remedy_for(*blocker)};
        shown.exit_code = blocker->exit();
    }
    return shown;
}

void TargetMonitor::change(const TargetId& id, const std::function<void(TargetStatus&)>& change) {
    const bool is_enrolled = enrolments_.find(id) != nullptr;
    std::optional<Blocker> before;
    std::optional<Blocker> after;
    bool must_tell = false;
    enrolments_.change_status(id, [&](TargetStatus& status) {
        before = status.blocker();
        change(status);
        auto& blocker = status.stalled ? status.stalled : status.blocked;
        must_tell = is_enrolled && tells && blocker && needs_person(*blocker);
        if (must_tell) blocker->told = true;
        after = blocker;
    });
    if (after && !(before && before->has_cause_of(*after))) {
        spdlog::warn("{}: blocked: {}{}", inert(id.title()),
                     after->reason ? fmt::format("{}: ", token(*after->reason)) : "", inert(after->message));
        announce(EventType::blocked, id);
    } else if (before && !after) {
        spdlog::info("{}: no longer blocked", inert(id.title()));
        announce(EventType::unblocked, id);
    }
    if (!after || !must_tell) return;
    tell(fmt::format("{} is not being swept: {}. {}", id.title(), after->message, remedy_for(*after)));
    enrolments_.save(id);
}

void TargetMonitor::failed(const TargetId& id, const Failure& failure, gc::Review review) {
    change(id, [&](TargetStatus& status) {
        status.block({.since = wall_clock(),
                      .message = failure.what(),
                      .schedule_only = review == gc::Review::none,
                      .exit_code = failure.exit()});
    });
}

void TargetMonitor::remind() {
    for (const TargetId& id : enrolments_.ids()) {
        const auto blocker = enrolments_.status(id).blocker();
        if (blocker && needs_person(*blocker)) change(id, [](TargetStatus&) {});
    }
    const auto problem = enrolments_.empty() ? std::nullopt : config_.problem();
    const std::scoped_lock lock(told_mutex_);
    if (std::exchange(told_of_config_, problem) == problem || !problem) return;
    tell("nothing is being swept, because the config is invalid: " + *problem + ". Correct that line.");
}

void TargetMonitor::announce(proto::Event event) const {
    event.time = wall_clock();
    if (has_subscribers()) publish(event);
}

void TargetMonitor::announce(EventType type, const TargetId& id) const {
    if (has_subscribers()) announce({.event = type, .target = describe(id)});
}

void TargetMonitor::config_changed() {
    const auto problem = config_.problem();
    spdlog::info("the config has changed{}", problem ? ", and is invalid: " + inert(*problem) : "");
    announce({.event = EventType::config, .config = proto::ConfigChange{problem}});
}

void TargetMonitor::tell(const std::string& message) const {
    spdlog::warn("telling the user: {}", inert(message));
    notify(*config_.last_valid(), message);
}

} // namespace awagc::service
