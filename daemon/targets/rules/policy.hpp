#pragma once

#include "daemon/targets/rules/rule.hpp"

#include <span>

namespace awagc::rules {

struct EntryFacts {
    Duration age;
    std::uint64_t bytes;
};

/// One reason for each entry. The entries are newest first.
std::vector<Reason> judge_entries(const Rule& rule, std::span<const EntryFacts> entries);

} // namespace awagc::rules
