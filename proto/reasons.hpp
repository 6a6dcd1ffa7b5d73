#pragma once

#include "base/failure.hpp"
#include "base/fields.hpp"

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
    version,
    worktree,
    history,
    trash,
};

AWAGC_TOKENS(Kind, "lock", "store", "policy", "database", "sandbox", "checkpoint", "run", "restore", "blob", "temp",
             "session", "log", "backup", "entry", "version", "worktree", "history", "trash")

/// Whether there can be millions, which lists for people and the history count and do not name.
inline bool is_bulk(Kind kind) { return kind == Kind::blob; }
/// False for a candidate that has the path of what holds it, as every session has that of its database.
inline bool has_own_path(Kind kind) { return kind != Kind::session && kind != Kind::policy; }

enum class Action : std::uint8_t { blocked, remove, skipped, retain };
AWAGC_TOKENS(Action, "blocked", "delete", "skipped", "retain")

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
    version_superseded,
    worktree_idle,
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
    version_needed,
    version_too_recent,
    worktree_too_recent,
    history_kept,
    arrived_recently,
    other_project,

    sandbox_plan_active,
    sandbox_plan_unknown,
    sandbox_manual,
    session_plan_active,
    session_undated,
    in_use,
    mount_point,
    foreign_owner,
    unreadable,
    unsaved_work,
    tracked,
    pinned,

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
    needs_undo,
    not_confirmed,
};

Tokens tokens_of(Reason reason);

/// The groups of docs/reasons.md. A reason's group determines its action.
enum class Group : std::uint8_t {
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
    Group group;
    std::string_view explanation;
    /// What would make the candidate disposable, or unblock the target.
    std::string_view remedy;
};

std::span<const ReasonInfo> all_reasons();
const ReasonInfo& about(Reason reason);

Action action_of(Reason reason);
inline bool disposable(Reason reason) { return reason <= Reason::entry_over_budget; }

} // namespace awagc
