#pragma once

#include "daemon/targets/rules/rule.hpp"

namespace awagc::rules {

struct EntryFacts {
    /// How many newer entries take a `keep_last` place.
    std::int64_t rank;
    Duration age;
    /// The disk space of this entry and all newer ones: what is left once every older one has gone.
    std::uint64_t space_so_far;
};

/// The first row that applies gives the reason.
Reason judge_entry(const Rule& rule, const EntryFacts& entry);

} // namespace awagc::rules
