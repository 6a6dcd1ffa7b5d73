#pragma once

#include "daemon/gc/ledger.hpp"
#include "daemon/gc/setting.hpp"

namespace awagc::gc {

/// A target's protection against its writers, held until it is destroyed. Only a guard can delete, and only
/// what it decided itself.
class Guard {
public:
    virtual ~Guard() = default;

    virtual Plan decide() = 0;
    /// Takes the disposable candidates of that plan out of the target. It is never called for a blocked plan.
    virtual void execute(Ledger& ledger) = 0;
    /// The longest that the target's writers have been shut out.
    [[nodiscard]] virtual Duration held() const = 0;
};

struct Holdings {
    /// For a blob: the records that refer to it, and the worktree path under which the first of them does.
    std::vector<Index> holders;
    std::string file;
    /// For a record: its own space, and that of the blobs which no other record refers to.
    std::optional<std::uint64_t> sole_disk_bytes;
};

/// One awa store, CleverAgents home or rule, with the settings of one job.
class Target {
public:
    virtual ~Target() = default;

    [[nodiscard]] virtual std::vector<Setting> settings() const = 0;
    /// Observes and decides. Changes nothing.
    virtual Plan plan(const Job& job) = 0;
    virtual std::unique_ptr<Guard> guard(const Job& job) = 0;
    /// Releases the space of what the guard took out, and of what earlier sweeps left.
    virtual void free_trash(const Job& job, Ledger& ledger) = 0;

    /// Undoes what a killed sweep left half done, where that would block this one.
    virtual void recover() {}
    /// Whether a plan just before the guard is taken shortens the time that it is held.
    [[nodiscard]] virtual bool rehearses() const { return false; }
    /// Why the schedule must not sweep this target, or nothing.
    [[nodiscard]] virtual std::string unfit_for_schedule() const { return {}; }
    /// What refers to a candidate of the last plan, and what it refers to.
    virtual Holdings holdings(const Job& /*job*/, const Plan& /*plan*/, Index /*candidate*/) { return {}; }
    /// What the last plan would have been with another keep-last, where there is such a setting.
    virtual std::optional<Plan> plan_keeping(const Job& /*job*/, std::int64_t /*keep_last*/) { return {}; }
};

/// A plan, made at the priority that the job calls for.
inline Plan look(Target& target, const Job& job) {
    Plan plan;
    job.unhurried([&] { plan = target.plan(job); });
    return plan;
}

} // namespace awagc::gc
