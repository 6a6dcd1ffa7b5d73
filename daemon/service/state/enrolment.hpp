#pragma once

#include "daemon/gc/job.hpp"
#include "daemon/targets/spec.hpp"

/// The members that `AWAGC_FIELDS` lists in this folder are the format of `state.sqlite`. Changing them takes a
/// migration, unless an absent member's default is right.
namespace awagc::service {

/// What a project's target is known by after its folder has been renamed. Nothing for other targets. A new folder can
/// get the inode of a deleted one, so this is only ever a ground for keeping more.
std::optional<std::string> identity_of(const TargetId& id);

/// A target that the schedule may sweep, and the policy that a person saw when they enrolled it.
struct Enrolment {
    struct Recorded {
        proto::Flags flags;
        std::optional<Environment> env;
        AWAGC_FIELDS(flags, env)
    };

    struct Limit {
        std::string name;
        std::string value;
        std::int64_t keeps = 0;
        /// The file that gave it, if one did.
        std::optional<std::string> file;
        AWAGC_FIELDS(name, value, keeps, file)
    };

    TargetId id;
    Recorded options;
    std::vector<Limit> policy;
    /// Those of the last few folders that had this path, newest last.
    std::vector<std::string> identities;
    AWAGC_FIELDS(id, options, policy, identities)

    static Enrolment of(const TargetSpec& spec, const std::vector<gc::Setting>& settings);
    [[nodiscard]] TargetSpec spec() const { return {id, {.flags = options.flags, .environment = options.env}}; }

    /// Describes the first setting that would let more go than the recorded one. Where a person reviews the
    /// outcome, only a limit that has fallen back counts, since they may have meant any other change.
    [[nodiscard]] std::optional<std::string> tightened_by(const std::vector<gc::Setting>& settings,
                                                          gc::Review review) const;
    /// Describes the first limit that a recorded flag makes shorter than these settings have it.
    [[nodiscard]] std::optional<std::string> stricter_than(const std::vector<gc::Setting>& settings) const;
    /// The limits that this record does not have, as after an upgrade.
    [[nodiscard]] std::vector<gc::Setting> unseen_among(std::vector<gc::Setting> settings) const;
    /// Records the identity of the folder that has its path now. False if that is known already.
    bool note_identity();
    /// Records each limit that a file has raised, so that going back to the old one counts as tightening.
    bool raise(const std::vector<gc::Setting>& settings);
    /// Sets or drops each variable as `environment` has it, where that keeps more. `settings` are those that it gives.
    bool lengthen(const Environment& environment, const std::vector<gc::Setting>& settings);
};

} // namespace awagc::service
