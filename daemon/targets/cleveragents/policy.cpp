#include "daemon/targets/cleveragents/policy.hpp"

#include "base/quantities.hpp"

#include <algorithm>

namespace awagc::cleveragents {
namespace {

using enum Reason;

/// A plan that no database knows may be that of a project that we do not know.
constexpr std::int64_t unclaimed_patience = 5;

} // namespace

gc::Decision judge_sandbox(Duration age, Duration limit, Claim claim, gc::Review review) {
    if (age <= limit) return {sandbox_too_recent};
    if (claim == Claim::unfinished) return {sandbox_plan_active};
    if (claim == Claim::unknown) return {sandbox_plan_unknown};
    if (claim == Claim::finished) return {sandbox_stale};
    if (review == gc::Review::none && age <= times(unclaimed_patience, limit)) {
        return {sandbox_too_recent, "unclaimed, so the schedule waits five times the limit"};
    }
    return {sandbox_stale, "unclaimed: no database knows its plan"};
}

gc::Decision judge_checkpoint(const CheckpointFacts& facts, std::int64_t limit, std::optional<Duration> min_age) {
    const auto newer = static_cast<std::int64_t>(facts.count - 1 - facts.position);
    if (facts.position == 0) return {checkpoint_first};
    if (newer == 0) return {checkpoint_latest};
    if (newer < limit - 1) return {checkpoint_within_keep_last};
    if (facts.written_last) return {checkpoint_latest, "the most recently written: numbering may have restarted"};
    if (min_age > Duration::zero() && facts.age <= *min_age) return {checkpoint_too_recent};
    return {checkpoint_excess};
}

Reason judge_session(std::optional<Duration> age, Duration limit, Claim claim) {
    if (!age) return session_undated;
    if (*age <= limit) return session_too_recent;
    if (claim == Claim::unfinished) return session_plan_active;
    if (claim == Claim::unknown) return unreadable;
    return session_inactive;
}

} // namespace awagc::cleveragents
