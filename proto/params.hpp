#pragma once

#include "base/environment.hpp"
#include "base/fields.hpp"
#include "base/time.hpp"

/// The parameters of each method. docs/protocol.md says what they mean.
namespace awagc::proto {

enum class AgeBy : std::uint8_t { arrival, mtime };
AWAGC_TOKENS(AgeBy, "arrival", "mtime")

/// The retention flags. Each target type lists those that it takes.
struct Flags {
    std::optional<std::int64_t> keep_last;
    std::optional<Duration> older_than;
    Flag committed;
    Flag runs_only;
    Flag checkpoints_only;
    Flag blobs_only;
    std::optional<std::string> config;
    std::optional<ByteSize> max_size;
    Flag all;
    std::optional<AgeBy> age_by;
    AWAGC_PART(keep_last, older_than, committed, runs_only, checkpoints_only, blobs_only, config, max_size, all, age_by)

    bool operator==(const Flags&) const = default;
    /// The names of those that are given.
    [[nodiscard]] std::vector<std::string_view> given() const {
        std::vector<std::string_view> names;
        each_field([&](std::string_view name, const auto& flag) { flag ? names.push_back(name) : void(); }, *this);
        return names;
    }
};

struct FileId {
    std::uint64_t device = 0;
    std::uint64_t inode = 0;
    AWAGC_FIELDS(device, inode)
};

/// Which targets a request means, and how to collect them.
struct Selection {
    std::optional<std::string> cwd;
    OneOrMore root;
    OneOrMore rule;
    OneOrMore tool;
    Flag everywhere;
    Flag scan;
    std::optional<std::string> type;
    /// Of the first `root`, or else of `cwd`, as the client sees it.
    std::optional<FileId> root_id;
    std::optional<Environment> env;
    Flags flags;
    /// Counts as the tool that `gc` replaces does.
    Flag compatible;
    AWAGC_PART(cwd, root, rule, tool, everywhere, scan, type, root_id, env, flags, compatible)

    /// Whether it names targets by more than where the caller stands.
    [[nodiscard]] bool is_explicit() const {
        return everywhere || scan || !root.empty() || !rule.empty() || !tool.empty();
    }
    [[nodiscard]] bool is_given() const { return cwd || is_explicit(); }
};

/// Each level includes those before it.
enum class Level : std::uint8_t { none, blocked, held, stale, all };
AWAGC_TOKENS(Level, "none", "blocked", "held", "stale", "all")

/// Which candidates a request wants to be sent.
struct Listing {
    Level list = Level::all;
    std::optional<std::int64_t> limit;
    /// Whether candidates of a bulk kind are among them.
    bool bulk = true;
    /// Whether they are sent again as they are deleted.
    bool deletions = true;
    AWAGC_PART(list, limit, bulk, deletions)
};

struct PlanParams {
    Selection selection;
    Listing listing;
    Flag undoable;
    AWAGC_PART(selection, listing, undoable)
};

struct SweepParams {
    PlanParams plan;
    std::optional<std::string> plan_id;
    Flag yes;
    AWAGC_FIELDS(plan, plan_id, yes)
};

struct AddParams {
    Selection selection;
    Listing listing;
    Flag follow;
    Flag dry_run;
    AWAGC_FIELDS(selection, listing, follow, dry_run)
};

/// For `why`, `pin` and `unpin`.
struct ItemParams {
    Selection selection;
    std::optional<std::string> item;
    AWAGC_PART(selection, item)
};

struct UndoParams {
    ItemParams what;
    Flag list;
    AWAGC_FIELDS(what, list)
};

struct EmptyParams {
    Selection selection;
    /// The sweeps that a person was shown.
    OneOrMore sweep_id;
    Flag yes;
    AWAGC_FIELDS(selection, sweep_id, yes)
};

struct StatusParams {
    std::optional<std::string> path;
    std::optional<Environment> env;
    AWAGC_FIELDS(path, env)
};

struct HistoryParams {
    OneOrMore root;
    OneOrMore rule;
    OneOrMore tool;
    std::int64_t limit = 20;
    AWAGC_FIELDS(root, rule, tool, limit)
};

} // namespace awagc::proto
