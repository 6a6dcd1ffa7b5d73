#include "daemon/targets/rules/policy.hpp"

namespace awagc::rules {
namespace {

/// `bytes_so_far` is the size of this entry and all newer ones: what is left once every older one has gone.
Reason judge_entry(const Rule& rule, std::int64_t rank, Duration age, std::uint64_t bytes_so_far) {
    if (rank < rule.keep_last) return Reason::entry_within_keep_last;
    if (age < rule.min_age) return Reason::entry_too_recent;
    if (rule.older_than && age > *rule.older_than) return Reason::entry_expired;
    if (rule.max_size && bytes_so_far > *rule.max_size) return Reason::entry_over_budget;
    return Reason::entry_too_recent;
}

} // namespace

std::vector<Reason> judge_entries(const Rule& rule, std::span<const EntryFacts> entries) {
    std::vector<Reason> reasons;
    std::uint64_t bytes = 0;
    for (const EntryFacts& entry : entries) {
        bytes += entry.bytes;
        reasons.push_back(judge_entry(rule, std::ssize(reasons), entry.age, bytes));
    }
    return reasons;
}

} // namespace awagc::rules
