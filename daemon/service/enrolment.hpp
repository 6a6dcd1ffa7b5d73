#pragma once

#include "daemon/gc/setting.hpp"
#include "daemon/service/address.hpp"

namespace awagc::service {

/// A target that the schedule may sweep, and the policy that a person saw when they enrolled it.
struct Enrolment : Chosen {
    std::vector<gc::Setting> policy;

    /// Describes the first setting that would let more go than the recorded one, or is empty.
    [[nodiscard]] std::string tightened_by(const std::vector<gc::Setting>& settings) const;
    /// Records each limit that has grown, so that going back to the old one counts as tightening.
    bool raise(const std::vector<gc::Setting>& settings);
    /// Takes over each variable of `environment` that keeps more. `settings` are those that it gives.
    bool lengthen(const Environment& environment, const std::vector<gc::Setting>& settings);

    [[nodiscard]] Json json() const;
    static Enrolment from(const Json& stored);
};

/// What is known of a target's state.
struct Standing {
    struct Obstacle {
        Time since;
        /// A reason's token, or empty for a failure.
        std::string reason;
        std::string message;
        /// A plan that a person asks for would not meet it, and so cannot show that it has gone.
        bool schedule_only = false;
    };

    std::uint64_t reclaimable_count = 0;
    std::uint64_t reclaimable_disk_bytes = 0;
    std::optional<Time> planned;
    /// The last sweep that ran to its end with no failure.
    std::optional<Time> swept;
    /// The last scheduled run, or the enrolment.
    std::optional<Time> visited;
    std::optional<Obstacle> blocked;

    /// Keeps `since` if the target was blocked already.
    void block(Obstacle obstacle);

    [[nodiscard]] Json json() const;
    static Standing from(const Json& stored);
};

/// RFC 3339, or null.
Json time_json(std::optional<Time> time);

} // namespace awagc::service
