#pragma once

#include "daemon/gc/ledger.hpp"
#include "daemon/gc/setting.hpp"
#include "proto/json_fwd.hpp"

#include <map>

/// Plans, outcomes and settings as the protocol gives them.
namespace awagc::service {

enum class Mode : std::uint8_t { dry_run, sweep };

struct Count {
    std::uint64_t count = 0;
    std::uint64_t bytes = 0;
    std::uint64_t disk_bytes = 0;

    void add(const Count& more);
    void add(const gc::Candidate& candidate) { add({1, candidate.bytes, candidate.disk_bytes}); }
};

/// An outcome, added up.
struct Tally {
    explicit Tally(const gc::Outcome& outcome);

    struct Row {
        Count listed;
        Count deleted;
    };
    std::map<std::pair<Kind, Reason>, Row> rows;
    std::map<Action, Count> by_action;
    Count deleted;

    [[nodiscard]] Count of(Action action) const;
};

/// An outcome with its tally, which the result, the standing and the history all need.
struct Tallied : gc::Outcome {
    explicit Tallied(gc::Outcome outcome) : gc::Outcome(std::move(outcome)), tally(*this) {}

    Tally tally;
};

/// A target's result, but for its address and its candidates.
Json outcome_json(const Tallied& outcome, Mode mode);
Json settings_json(const std::vector<gc::Setting>& settings);

/// By hand, since there can be millions. `scratch` saves an allocation for each.
void append_candidate(std::string& out, const gc::Plan& plan, gc::Index index, gc::Label& scratch);
Json candidate_json(const gc::Plan& plan, gc::Index index);

} // namespace awagc::service
