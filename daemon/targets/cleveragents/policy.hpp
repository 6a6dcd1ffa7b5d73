#pragma once

#include "daemon/gc/job.hpp"
#include "daemon/gc/protection.hpp"

/// CleverAgents' retention rules: pure functions, in which the first row that applies gives the reason.
namespace awagc::cleveragents {

/// From the weakest claim on a sandbox to the strongest.
enum class PlanState : std::uint8_t { finished, resumable, unfinished };

struct SandboxFacts {
    /// Nothing if no database knows its plan.
    std::optional<PlanState> plan;
    /// Why a database that may know its plan cannot be asked.
    std::optional<std::string> gap;
    /// The same for a project that is out of reach, which may never come back.
    std::optional<std::string> missing_project;
    /// Why it may still be wanted although nothing claims it.
    std::optional<std::string> doubt;
    /// Its owner leaves sandboxes to a person.
    bool is_manual = false;
};
gc::Decision judge_sandbox(Duration age, Duration limit, const SandboxFacts& facts, gc::Review review);

/// A checkpoint's place in one order of its plan's checkpoints.
struct Place {
    std::size_t older;
    std::size_t newer;
};
struct CheckpointFacts {
    Place by_name;
    /// Nothing for one that is dated in the future.
    std::optional<Place> by_time;
    Duration age;
};
gc::Decision judge_checkpoint(const CheckpointFacts& facts, std::int64_t limit, Duration min_age);

struct SessionFacts {
    /// Since it or one of its messages was last written. Nothing if a time cannot be read.
    std::optional<Duration> age;
    bool has_unfinished_plan = false;
    bool may_have_unknown_plan = false;
    /// A table with a row that stays, and needs this session.
    std::optional<std::string> needed_by;
};
gc::Decision judge_session(const SessionFacts& facts, Duration limit);

} // namespace awagc::cleveragents
