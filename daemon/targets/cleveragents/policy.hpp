#pragma once

#include "daemon/gc/job.hpp"
#include "daemon/gc/protection.hpp"

/// CleverAgents' retention rules: pure functions, in which the first row that applies gives the reason.
namespace awagc::cleveragents {

/// What the databases say of a sandbox's or a session's plan, from the weakest claim to the strongest.
enum class Claim : std::uint8_t { none, unknown, finished, unfinished };

gc::Decision judge_sandbox(Duration age, Duration limit, Claim claim, gc::Review review);

struct CheckpointFacts {
    /// By name, from 0.
    std::size_t position;
    std::size_t count;
    bool written_last;
    Duration age;
};
gc::Decision judge_checkpoint(const CheckpointFacts& facts, std::int64_t limit, std::optional<Duration> min_age);

/// `age` is nothing if the session's time cannot be read.
Reason judge_session(std::optional<Duration> age, Duration limit, Claim claim);

} // namespace awagc::cleveragents
