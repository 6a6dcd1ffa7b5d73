#pragma once

#include "daemon/targets/awa/facts.hpp"
#include "daemon/targets/awa/policy.hpp"

namespace awagc::awa {

/// What `--max-size` comes to.
struct Budget {
    /// The largest with which the store fits, from 1 up to the policy's own.
    std::int64_t keep_last = 0;
    std::optional<std::string> warning;
};

Budget budget_for(const Policy& policy, const Facts& facts,
                  const std::function<gc::Plan(std::int64_t keep_last)>& plan_with);

} // namespace awagc::awa
