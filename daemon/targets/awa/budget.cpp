#include "daemon/targets/awa/budget.hpp"

#include "base/quantities.hpp"

#include <fmt/format.h>

namespace awagc::awa {

Budget budget_for(const Policy& policy, const Facts& facts,
                  const std::function<gc::Plan(std::int64_t keep_last)>& plan_with) {
    const std::uint64_t limit = policy.max_size.value_or(UINT64_MAX);
    const auto size_with = [&](std::int64_t keep_last) {
        const gc::Plan plan = plan_with(keep_last);
        std::uint64_t bytes = 0;
        for (const gc::Candidate& candidate : plan.candidates())
            bytes += action_of(candidate.reason) == Action::retain ? candidate.disk_bytes : 0;
        return bytes;
    };
    if (size_with(policy.keep_last.value) <= limit) return {policy.keep_last.value};
    if (const std::uint64_t least = size_with(1); least > limit) {
        return {1,
                fmt::format("even with one checkpoint the store takes {}, which is over --max-size", byte_size(least))};
    }
    std::int64_t fitting = 1;
    std::int64_t too_many = std::min<std::int64_t>(policy.keep_last.value,
                                                   std::ranges::count(facts.records, Kind::checkpoint, &Record::kind));
    while (too_many - fitting > 1) {
        const std::int64_t middle = (fitting + too_many) / 2;
        (size_with(middle) <= limit ? fitting : too_many) = middle;
    }
    return {fitting, fmt::format("--max-size {} keeps the last {} of the checkpoints", byte_size(limit), fitting)};
}

} // namespace awagc::awa
