#include "daemon/targets/rules/policy.hpp"

namespace awagc::rules {

Reason judge_entry(const Rule& rule, const EntryFacts& entry) {
    if (entry.rank < rule.keep_last) return Reason::entry_within_keep_last;
    if (entry.age < rule.min_age) return Reason::entry_too_recent;
    if (rule.older_than && entry.age > *rule.older_than) return Reason::entry_expired;
    if (rule.max_size && entry.space_so_far > *rule.max_size) return Reason::entry_over_budget;
    return Reason::entry_too_recent;
}

} // namespace awagc::rules
