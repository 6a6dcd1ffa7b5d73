#include "daemon/targets/agents/policy.hpp"

#include "daemon/gc/quantities.hpp"

#include <algorithm>

namespace awagc::agents {
namespace {

using enum Reason;

/// A plan that no database knows may be that of a project that we do not know.
constexpr std::int64_t unclaimed_patience = 5;

/// Takes the leading digits off `text`, and returns them without leading zeros.
std::string_view take_number(std::string_view& text) {
    std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
    return digits;
}

bool starts_with_digit(std::string_view text) { return text.front() >= '0' && text.front() <= '9'; }

} // namespace

gc::Ruling judge_sandbox(Duration age, Duration limit, Claim claim, gc::Trigger trigger) {
    if (age <= limit) return {sandbox_too_recent};
    if (claim == Claim::unfinished) return {sandbox_plan_active};
    if (claim == Claim::unknown) return {sandbox_plan_unknown};
    if (claim == Claim::finished) return {sandbox_stale};
    if (trigger == gc::Trigger::schedule && age <= gc::times(unclaimed_patience, limit)) {
        return {sandbox_too_recent, "unclaimed, so the schedule waits five times the limit"};
    }
    return {sandbox_stale, "unclaimed: no database knows its plan"};
}

gc::Ruling judge_checkpoint(const CheckpointFacts& facts, std::int64_t limit, std::optional<Duration> min_age) {
    const auto newer = static_cast<std::int64_t>(facts.count - 1 - facts.position);
    if (facts.position == 0) return {checkpoint_first};
    if (newer == 0) return {checkpoint_latest};
    if (newer < limit - 1) return {checkpoint_within_keep_last};
    if (facts.written_last) return {checkpoint_latest, "the most recently written: numbering may have restarted"};
    if (min_age && facts.age <= *min_age) return {checkpoint_too_recent};
    return {checkpoint_excess};
}

Reason judge_session(std::optional<Duration> age, Duration limit, Claim claim) {
    if (!age) return session_undated;
    if (*age <= limit) return session_too_recent;
    if (claim == Claim::unfinished) return session_plan_active;
    if (claim == Claim::unknown) return unreadable;
    return session_inactive;
}

bool natural_less(std::string_view one, std::string_view other) {
    std::string_view left = one;
    std::string_view right = other;
    while (!left.empty() && !right.empty()) {
        if (starts_with_digit(left) && starts_with_digit(right)) {
            const std::string_view a = take_number(left);
            const std::string_view b = take_number(right);
            if (a != b) return std::pair(a.size(), a) < std::pair(b.size(), b);
        } else if (left.front() != right.front()) {
            return left < right;
        } else {
            left.remove_prefix(1);
            right.remove_prefix(1);
        }
    }
    return left.empty() == right.empty() ? one < other : left.empty();
}

} // namespace awagc::agents
