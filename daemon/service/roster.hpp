#pragma once

#include "daemon/service/state.hpp"

#include <deque>

namespace awagc::service {

/// What is enrolled, and how it and the targets lately looked at stand. Reading it never waits for the disk.
/// Thread-safe; whoever changes a target's entry holds its turn.
class Roster {
public:
    explicit Roster(State& state);

    [[nodiscard]] std::vector<Address> addresses() const;
    [[nodiscard]] std::vector<Enrolment> enrolments() const;
    [[nodiscard]] std::optional<Enrolment> enrolment(const std::string& key) const;
    [[nodiscard]] Standing standing(const std::string& key) const;
    [[nodiscard]] bool empty() const;

    /// Stores it first, so that after a failure nothing has changed.
    void enrol(const Member& member);
    /// Replaces a record with one that keeps more. That holds at once, even if the disk is too full to store it.
    void amend(const Enrolment& enrolment);
    void withdraw(const std::string& key);
    /// In memory only.
    void set_standing(const std::string& key, Standing standing);
    /// Stores an enrolled target's standing.
    void save(const std::string& key);

private:
    State& state_;
    mutable std::mutex mutex_;
    std::map<std::string, Enrolment> enrolments_;
    std::map<std::string, Standing> standings_;
    /// Keys that were not enrolled when they were given a standing, oldest first.
    std::deque<std::string> visitors_;
};

} // namespace awagc::service
