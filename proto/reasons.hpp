#pragma once

#include "proto/failure.hpp"

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace awagc {

/// What a candidate is. Summaries list the kinds in this order.
enum class Kind : std::uint8_t {
    lock,
    store,
    policy,
    database,
    sandbox,
    checkpoint,
    run,
    restore,
    blob,
    temp,
    session,
    log,
    backup,
    entry,
    trash,
};

enum class Action : std::uint8_t { blocked, remove, skipped, retain };

enum class Reason : std::uint8_t {
    checkpoint_expired,
    run_expired,
    restore_expired,
    blob_unreachable,
    temp_stale,
    sandbox_stale,
    checkpoint_excess,
    session_inactive,
    log_expired,
    backup_expired,
    entry_expired,
    entry_over_budget,

    checkpoint_latest,
    checkpoint_within_keep_last,
    checkpoint_too_recent,
    checkpoint_not_committed,
    run_too_recent,
    run_not_committed,
    restore_too_recent,
    blob_referenced,
    temp_fresh,
    git_unavailable,
    sandbox_too_recent,
    checkpoint_first,
    session_too_recent,
    log_too_recent,
    backup_too_recent,
    entry_too_recent,
    entry_within_keep_last,

    sandbox_plan_active,
    sandbox_plan_unknown,
    session_plan_active,
    session_undated,
    in_use,
    mount_point,
    foreign_owner,
    unreadable,

    lock_active,
    lock_unknown,
    database_busy,

    checkpoint_corrupt,
    checkpoint_incompatible,
    run_corrupt,
    run_incompatible,
    restore_corrupt,
    store_corrupt,
    database_corrupt,
    database_incompatible,
    policy_tightened,

    subsystem_filtered,
    not_confirmed,
};

/// How a reason bears on its candidate: finer than the action, which it determines.
enum class Verdict : std::uint8_t {
    disposable,
    wanted,  ///< The retention policy keeps it.
    held,    ///< The policy would let it go, but something protects it.
    busy,    ///< Blocks the target until a writer is done.
    damaged, ///< Blocks the target until a person acts.
    left_out,
};

struct ReasonInfo {
    Reason reason;
    std::string_view token;
    Verdict verdict;
    std::string_view explanation;
    /// What would make the candidate disposable, or unblock the target.
    std::string_view remedy;
};

std::span<const ReasonInfo> all_reasons();
const ReasonInfo& about(Reason reason);
std::optional<Reason> reason_named(std::string_view token);
Action action_of(Reason reason);
inline bool disposable(Reason reason) { return reason <= Reason::entry_over_budget; }

std::string_view token(Kind kind);
std::string_view token(Action action);
inline std::string_view token(Reason reason) { return about(reason).token; }

} // namespace awagc
