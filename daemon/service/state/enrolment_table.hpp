#pragma once

#include "daemon/service/state/database.hpp"

#include <deque>

namespace awagc::service {

/// What is enrolled, and the status of those targets and of others that were lately looked at. Reading it never
/// waits for the disk. Thread-safe.
class EnrolmentTable {
public:
    explicit EnrolmentTable(StateDatabase& database);

    [[nodiscard]] std::vector<TargetId> ids() const;
    [[nodiscard]] std::vector<TargetSpec> specs() const;
    /// Null if it is not enrolled.
    [[nodiscard]] std::shared_ptr<const Enrolment> find(const std::string& key) const;
    [[nodiscard]] std::shared_ptr<const Enrolment> find(const TargetId& id) const { return find(id.key()); }
    /// The record that a project which is not enrolled had before it was renamed, or null. This one does read the disk.
    [[nodiscard]] std::shared_ptr<const Enrolment> before_renaming(const TargetId& id) const;
    [[nodiscard]] TargetStatus status(const TargetId& id) const;
    [[nodiscard]] std::vector<Followed> followed() const;
    /// Those of the nearest followed folder that holds `path`, if any does.
    [[nodiscard]] proto::Flags flags_followed_at(const std::string& path) const;
    [[nodiscard]] bool empty() const;
    [[nodiscard]] bool may_be_incomplete() const { return database_.has_lost_records(); }

    // These store the change first, so that after a failure nothing has changed.
    void enrol(const Enrolment& enrolment);
    void withdraw(const TargetId& id);
    void follow(const Followed& followed);
    void unfollow(const std::string& folder);

    /// Replaces a record with one that keeps more. That holds at once, even if the disk is too full to store it.
    void amend(const Enrolment& enrolment);
    /// In memory only. `change` must not wait.
    void change_status(const TargetId& id, const std::function<void(TargetStatus&)>& change);
    /// Stores an enrolled target's record and status. A failure is only logged.
    void save(const TargetId& id);

private:
    StateDatabase& database_;
    /// Held from before a write until memory agrees with it.
    std::mutex writing_;
    mutable std::mutex mutex_;
    std::map<std::string, std::shared_ptr<const Enrolment>> enrolments_;
    std::map<std::string, TargetStatus> statuses_;
    std::vector<Followed> followed_;
    /// Keys that were not enrolled when they were given a status, oldest first.
    std::deque<std::string> visitors_;
};

} // namespace awagc::service
