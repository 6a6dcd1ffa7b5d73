#include "daemon/targets/cleveragents/policy.hpp"

#include "base/quantities.hpp"

namespace awagc::cleveragents {
namespace {

using enum Reason;

constexpr std::int64_t doubtful_patience = 5;
/// Longer than a disk stays in a drawer while its plans still matter.
constexpr std::chrono::days missing_project_patience{90};

} // namespace

gc::Decision judge_sandbox(Duration age, Duration limit, const SandboxFacts& facts, gc::Review review) {
    const bool is_scheduled = review == gc::Review::none;
    if (age <= limit) return {sandbox_too_recent};
    if (facts.plan == PlanState::unfinished) return {sandbox_plan_active};
    if (facts.gap) return {sandbox_plan_unknown, *facts.gap};
    if (facts.missing_project && age <= missing_project_patience) return {sandbox_plan_unknown, *facts.missing_project};
    if (is_scheduled && facts.is_manual) return {sandbox_manual};
    if (!facts.doubt) return {sandbox_stale};
    if (is_scheduled && age <= times(doubtful_patience, limit)) {
        return {sandbox_too_recent, "doubtful, so the schedule waits five times the limit: " + *facts.doubt};
    }
    return {sandbox_stale, "doubtful: " + *facts.doubt};
}

gc::Decision judge_checkpoint(const CheckpointFacts& facts, std::int64_t limit, Duration min_age) {
    const auto is_among_last = [&](const Place& place) { return static_cast<std::int64_t>(place.newer) < limit - 1; };
    if (facts.by_name.older == 0) return {checkpoint_first};
    if (facts.by_name.newer == 0) return {checkpoint_latest};
    if (is_among_last(facts.by_name)) return {checkpoint_within_keep_last};
    if (!facts.by_time) return {checkpoint_too_recent, "dated in the future"};
    if (facts.by_time->older == 0) return {checkpoint_first, "the first to be written: numbering may have restarted"};
    if (facts.by_time->newer == 0) return {checkpoint_latest, "the last to be written: numbering may have restarted"};
    if (is_among_last(*facts.by_time))
        return {checkpoint_within_keep_last, "among the last to be written: numbering may have restarted"};
    if (min_age > Duration::zero() && facts.age <= min_age) return {checkpoint_too_recent};
    return {checkpoint_excess};
}

gc::Decision judge_session(const SessionFacts& facts, Duration limit) {
    if (!facts.age) return {session_undated};
    if (*facts.age <= limit) return {session_too_recent};
    if (facts.has_unfinished_plan) return {session_plan_active};
    if (facts.may_have_unknown_plan)
        return {unreadable, "its list of plans, or a database that may know them, cannot be read"};
    if (facts.needed_by)
        return {in_use, "a row of " + *facts.needed_by + " that stays refers to it", "That row going."};
    return {session_inactive};
}

} // namespace awagc::cleveragents
