#pragma once

#include "daemon/service/state/account.hpp"
#include "daemon/service/state/enrolment.hpp"
#include "daemon/service/state/waiting_table.hpp"

namespace awagc::service {

/// Who asked for a sweep. One request's sweeps of several targets share the id.
struct Sweeper {
    std::string name;
    std::string sweep_id;

    static Sweeper named(std::string name);
};

/// What a job is asked to do about undo.
enum class Undoable : std::uint8_t { if_doubtful, everything };

/// A target whose lock is held, for one job.
struct OpenTarget {
    const TargetSpec& spec;
    const Config& config;
    /// Null if it is not enrolled.
    std::shared_ptr<const Enrolment> enrolment;
    /// Whether a record that would keep more may have been lost. All that goes then waits, as if nobody had reviewed
    /// it.
    bool may_lack_records;
    gc::Target& target;
    const os::Halt& halt;
    WaitingTable& waiting;
    /// The settings that it would have with other options. Throws a `Failure` if it could not be opened with those.
    std::function<std::vector<gc::Setting>(const TargetSpec&)> settings_as;

    /// What stands above the target's policy in a job with this confirmation. What nobody reviews can be undone.
    [[nodiscard]] gc::Consent consent(gc::Confirmation confirmation, gc::Review review,
                                      Undoable undoable = Undoable::if_doubtful, const Sweeper& sweeper = {}) const;
    [[nodiscard]] bool is_below_min_free() const;
    /// Plans or sweeps. A policy that keeps less than the enrolled one blocks the target.
    [[nodiscard]] gc::Outcome collect(const gc::Job& job, Mode mode) const;
    /// Closes the target's batches that a sweep, an undo or a kill left open, and brings `waiting` up to date.
    /// Returns what went wrong.
    // NOLINTNEXTLINE(modernize-use-nodiscard): what goes wrong now is tried again by the next job
    std::vector<std::string> settle(const gc::Job& job) const;
};

/// A job for a person who is shown no plan to confirm.
struct QuietJob {
    explicit QuietJob(const OpenTarget& open)
        : consent(open.consent(gc::Confirmation::everything(), gc::Review::by_person)),
          job{open.halt, nobody, consent, gc::Review::by_person} {}

    gc::Listener nobody;
    gc::Consent consent;
    gc::Job job;
};

/// The same, with its plan.
struct Inspection : QuietJob {
    explicit Inspection(const OpenTarget& open) : QuietJob(open), outcome(open.collect(job, Mode::dry_run)) {}

    gc::Outcome outcome;
};

} // namespace awagc::service
