#pragma once

#include "proto/environment.hpp"
#include "proto/reasons.hpp"
#include "proto/time.hpp"

namespace awagc {

/// What a request, or an enrolment, says about how to collect.
struct Options {
    std::optional<std::int64_t> keep_last;
    std::optional<Duration> older_than;
    bool committed = false;
    /// The one kind of an awa store to collect.
    std::optional<Kind> only;
    /// An absolute path, or empty.
    std::string config;
    /// Includes CleverAgents' sessions, logs and backups.
    bool all = false;
    /// The user's; the daemon's own says nothing about it.
    std::optional<Environment> environment;

    /// Whether a flag is given that only an awa store can honour.
    [[nodiscard]] bool for_awa_alone() const { return keep_last || committed || only || !config.empty(); }
};

} // namespace awagc
