#pragma once

#include "daemon/gc/guard.hpp"
#include "daemon/gc/undoing.hpp"
#include "proto/explanations.hpp"

namespace awagc::gc {

/// How a candidate is tied to others, for `why`.
struct References {
    /// The candidates that refer to it, and the name under which the first of them does.
    std::optional<std::vector<Index>> holders;
    std::optional<std::string> file;
    /// Its own space, and that of what nothing else refers to.
    std::optional<std::uint64_t> sole_disk_bytes;
};

/// One thing to collect, with the settings of one job.
class Target {
public:
    virtual ~Target() = default;

    [[nodiscard]] virtual std::vector<Setting> settings() const = 0;
    /// Observes and decides. Changes nothing.
    virtual Plan plan(const Job& job) = 0;
    virtual std::unique_ptr<Guard> guard(const Job& job) = 0;
    /// Releases the space of what the guard took out, and of what earlier sweeps left.
    virtual void free_trash(const Job& job, Ledger& ledger) = 0;

    /// The folders in which it keeps pins and what waits. Each candidate's own is the deepest that holds its path,
    /// or else the first.
    [[nodiscard]] virtual std::vector<std::string> bases() const { return {}; }
    /// Puts items back, under whatever guard that needs.
    virtual void put_back(Undoing& undoing) {
        for (const WaitingItem& item : undoing.items) undoing.put_back(item, [&] { undoing.batch.move_back(item); });
    }
    /// Finishes what moving items in or out of a batch leaves to do, also after a kill. The batch is then closed.
    virtual void settle(const Job& /*job*/, UndoBatch& /*batch*/) {}

    /// Does ahead of the guard what need not hold it up, going by the rehearsal.
    virtual void prepare(const Job& /*job*/, const Plan& /*rehearsal*/) {}
    /// Undoes what a killed sweep left half done, where that would block this one.
    virtual void recover() {}
    /// Whether a plan just before the guard is taken shortens the time that it is held.
    [[nodiscard]] virtual bool rehearses() const { return false; }
    /// What the target's own settings say about the schedule, if anything.
    [[nodiscard]] virtual std::optional<Schedule> schedule() const { return {}; }
    /// Why the schedule must not sweep this target.
    [[nodiscard]] virtual std::optional<std::string> unfit_for_schedule() const { return {}; }
    /// For a candidate of the last plan.
    virtual References references(const Job& /*job*/, const Plan& /*plan*/, Index /*candidate*/) { return {}; }
    /// What tighter policies would free, going by the last plan.
    virtual std::optional<std::vector<proto::Alternative>> alternatives(const Job& /*job*/) { return {}; }
};

/// A plan, made at the priority that the job calls for.
inline Plan look(Target& target, const Job& job) {
    Plan plan(job.consent);
    job.unhurried([&] { plan = target.plan(job); });
    return plan;
}

} // namespace awagc::gc
