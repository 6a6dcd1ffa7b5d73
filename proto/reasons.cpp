#include "proto/reasons.hpp"

#include <algorithm>
#include <array>

namespace awagc {
namespace {

using enum Reason;
using enum Group;

constexpr Group goes = Group::disposable;
constexpr std::string_view next_sweep = "Nothing: the next sweep removes it.";
constexpr std::string_view more_age = "More age, or a shorter limit.";
constexpr std::string_view newer_checkpoints = "Newer checkpoints, or a lower limit.";
constexpr std::string_view a_commit = "A later commit, or a sweep without --committed.";
constexpr std::string_view plan_end = "The plan being applied or cancelled.";
constexpr std::string_view doctor = "Run `awa doctor`, or move the record out of the store.";
constexpr std::string_view upgrade = "Upgrade awagc, or remove the record with the awa that wrote it.";

constexpr auto reason_table = std::to_array<ReasonInfo>({
    {checkpoint_expired, "checkpoint-expired", goes, "past the retention window", next_sweep},
    {run_expired, "run-expired", goes, "older than the run window", next_sweep},
    {restore_expired, "restore-expired", goes, "older than the restore window", next_sweep},
    {blob_unreachable, "blob-unreachable", goes, "no record that stays refers to it", next_sweep},
    {temp_stale, "temp-stale", goes, "left behind more than a day ago", next_sweep},
    {sandbox_stale, "sandbox-stale", goes, "nothing in it changed within the limit", next_sweep},
    {checkpoint_excess, "checkpoint-excess", goes, "beyond the limit for its plan", next_sweep},
    {session_inactive, "session-inactive", goes, "not updated within the limit", next_sweep},
    {log_expired, "log-expired", goes, "older than the log limit", next_sweep},
    {backup_expired, "backup-expired", goes, "older than the backup limit", next_sweep},
    {version_superseded, "version-superseded", goes, "older than the version that is installed", next_sweep},
    {worktree_idle, "worktree-idle", goes, "idle, and git has all that is in it", next_sweep},
    {entry_expired, "entry-expired", goes, "older than the rule's older_than", next_sweep},
    {entry_over_budget, "entry-over-budget", goes, "among the oldest, and over the rule's max_size", next_sweep},

    {checkpoint_latest, "checkpoint-latest", wanted, "the newest checkpoint always stays",
     "Newer checkpoints, enough to push it past the limit."},
    {checkpoint_within_keep_last, "checkpoint-within-keep-last", wanted, "among the newest that the policy keeps",
     newer_checkpoints},
    {checkpoint_too_recent, "checkpoint-too-recent", wanted, "newer than --older-than", more_age},
    {checkpoint_not_committed, "checkpoint-not-committed", wanted, "not older than the HEAD commit", a_commit},
    {run_too_recent, "run-too-recent", wanted, "inside the run window", more_age},
    {run_not_committed, "run-not-committed", wanted, "not older than the HEAD commit", a_commit},
    {restore_too_recent, "restore-too-recent", wanted, "inside the restore window", more_age},
    {blob_referenced, "blob-referenced", wanted, "a record that stays refers to it",
     "The expiry of every checkpoint and restore that holds it."},
    {temp_fresh, "temp-fresh", wanted, "may belong to work in progress", "A day without changes."},
    {git_unavailable, "git-unavailable", wanted, "the HEAD commit cannot be read",
     "A git worktree with a commit, or a sweep without --committed."},
    {sandbox_too_recent, "sandbox-too-recent", wanted, "something in it changed within the limit", more_age},
    {checkpoint_first, "checkpoint-first", wanted, "the first checkpoint of a plan always stays",
     "Nothing: no setting removes it."},
    {session_too_recent, "session-too-recent", wanted, "updated within the limit", more_age},
    {log_too_recent, "log-too-recent", wanted, "written within the log limit", more_age},
    {backup_too_recent, "backup-too-recent", wanted, "written within the backup limit", more_age},
    {entry_too_recent, "entry-too-recent", wanted, "within the rule's age and size limits",
     "More age, newer entries that fill max_size, or tighter limits."},
    {entry_within_keep_last, "entry-within-keep-last", wanted, "among the newest that the rule keeps",
     "Newer entries, or a lower keep_last."},
    {version_needed, "version-needed", wanted, "may be the version that is installed",
     "The launcher leading to a later version."},
    {version_too_recent, "version-too-recent", wanted, "installed within the limit", "More age."},
    {worktree_too_recent, "worktree-too-recent", wanted, "something in it changed within the limit",
     "More time without changes."},
    {history_kept, "history-kept", wanted, "a tool's history, which is only sized",
     "The tool's own way of deleting it."},
    {arrived_recently, "arrived-recently", wanted, "dated long ago, but copied or changed here lately",
     "More time here, or a sweep with --age-by mtime."},
    {other_project, "other-project", wanted, "belongs to another project", "A sweep of that project."},

    {sandbox_plan_active, "sandbox-plan-active", held, "its plan is unfinished", plan_end},
    {sandbox_plan_unknown, "sandbox-plan-unknown", held, "a database that may know its plan cannot be read",
     "That database being readable again, or its project being withdrawn with `remove`."},
    {sandbox_manual, "sandbox-manual", held, "its project leaves sandboxes to a person", "A sweep by hand."},
    {session_plan_active, "session-plan-active", held, "linked to an unfinished plan", plan_end},
    {session_undated, "session-undated", held, "its time cannot be read", "A valid time in its updated_at column."},
    {in_use, "in-use", held, "in use", "The process leaving it, or its lock being lifted."},
    {mount_point, "mount-point", held, "is or holds a mount", "Unmounting that."},
    {foreign_owner, "foreign-owner", held, "belongs to another user", "A sweep by its owner."},
    {unreadable, "unreadable", held, "cannot be examined", "Making it readable, and not a symlink."},
    {unsaved_work, "unsaved-work", held, "holds git work that exists nowhere else",
     "Committing and pushing that work, or discarding it."},
    {tracked, "tracked", held, "a git repository tracks it", "Removing it from the repository with `git rm`."},
    {pinned, "pinned", held, "a person has pinned it, or undone its removal", "`awagc-client unpin`."},

    {lock_active, "lock-active", busy, "awa is writing to the store", "Sweep again when that command has ended."},
    {lock_unknown, "lock-unknown", busy, "may be a writer's lock",
     "Sweep again. If it stays while no awa command runs, remove it."},
    {database_busy, "database-busy", busy, "another process holds the database", "Sweep again when it is done."},

    {checkpoint_corrupt, "checkpoint-corrupt", damaged, "the checkpoint is damaged", doctor},
    {checkpoint_incompatible, "checkpoint-incompatible", damaged, "the checkpoint has an unknown schema", upgrade},
    {run_corrupt, "run-corrupt", damaged, "the run is damaged", doctor},
    {run_incompatible, "run-incompatible", damaged, "the run has an unknown schema", upgrade},
    {restore_corrupt, "restore-corrupt", damaged, "the restore record is damaged", doctor},
    {store_corrupt, "store-corrupt", damaged, "the store is misshapen or unreadable",
     "Put a readable folder in its place, or run `awa doctor`."},
    {database_corrupt, "database-corrupt", damaged, "the database cannot be read",
     "Repair the database, or sweep without --all."},
    {database_incompatible, "database-incompatible", damaged, "the database is not laid out as expected",
     "Upgrade awagc, or sweep without --all."},
    {policy_tightened, "policy-tightened", damaged, "the policy keeps less than when the target was enrolled",
     "Restore the setting, or run `awagc-client add` again to accept it."},

    {subsystem_filtered, "subsystem-filtered", left_out, "left out by a flag",
     "A sweep without the --*-only flag, or with --all."},
    {needs_undo, "needs-undo", left_out, "may only go into the undo window, which this sweep does not have",
     "A sweep without --ephemeral, and with an undo_window."},
    {not_confirmed, "not-confirmed", left_out, "was not in the plan that was confirmed", next_sweep},
});

constexpr bool table_follows_enum() {
    for (std::size_t row = 0; row < reason_table.size(); ++row) {
        const ReasonInfo& info = reason_table.at(row);
        if (static_cast<std::size_t>(info.reason) != row) return false;
        if ((info.group == goes) != (info.reason <= entry_over_budget)) return false;
    }
    return reason_table.back().reason == not_confirmed;
}
static_assert(table_follows_enum());

} // namespace

std::span<const ReasonInfo> all_reasons() { return reason_table; }

const ReasonInfo& about(Reason reason) { return reason_table.at(static_cast<std::size_t>(reason)); }

Tokens tokens_of(Reason /*reason*/) {
    static constexpr auto tokens = [] {
        std::array<std::string_view, reason_table.size()> all;
        std::ranges::transform(reason_table, all.begin(), &ReasonInfo::token);
        return all;
    }();
    return tokens;
}

Action action_of(Reason reason) {
    switch (about(reason).group) {
    case goes: return Action::remove;
    case wanted:
    case held: return Action::retain;
    case left_out: return Action::skipped;
    case busy:
    case damaged: break;
    }
    return Action::blocked;
}

} // namespace awagc
