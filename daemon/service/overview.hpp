#pragma once

#include "daemon/service/target_monitor.hpp"

namespace awagc::service {

/// The daemon and its targets as `status` shows them, from memory alone.
struct Overview {
    const Locations& at;
    const TargetTypes& types;
    const ConfigFile& config;
    const StateDatabase& database;
    const EnrolmentTable& enrolments;
    const TargetMonitor& monitor;
    const gc::TargetCache& cache;
    WaitingTable& waiting;
    Time started_at = wall_clock();
    /// How many of the warnings a client has been given by `started`.
    std::size_t warnings_given = 0;

    [[nodiscard]] proto::Status of(const std::vector<TargetId>& targets) const;
    [[nodiscard]] proto::Status of_enrolled() const { return of(enrolments.ids()); }
    /// The enrolled projects that hold a path and are stalled. Looking at that path would stall too.
    [[nodiscard]] std::vector<TargetId> stalled_around(const std::string& path) const;
    /// For the socket thread alone.
    proto::Started started();
};

} // namespace awagc::service
