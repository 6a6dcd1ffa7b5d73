#pragma once

#include "daemon/service/enroller.hpp"
#include "daemon/service/target_finder.hpp"

namespace awagc::service {

/// Keeps the targets below some folders enrolled, as projects come and go. Thread-safe.
class Follower {
public:
    Follower(const TargetTypes& types, ConfigFile& config, EnrolmentTable& enrolments, const TargetFinder& finder,
             const TargetOpener& opener, Enroller& enroller)
        : types_(types), config_(config), enrolments_(enrolments), finder_(finder), opener_(opener),
          enroller_(enroller) {}

    /// Records the folders of a selection that is `checked`, and returns them.
    std::vector<std::string> follow(const proto::Selection& selection);
    /// Returns those that `is_meant` picked.
    std::vector<std::string> unfollow(const std::function<bool(const std::string& folder)>& is_meant);

    /// A target that a person withdraws is not enrolled again unasked.
    void remember_withdrawn(const TargetId& id);
    [[nodiscard]] bool was_withdrawn(const TargetId& id) const;

    /// Enrols what has appeared below a folder, and withdraws the projects that have been deleted there.
    void catch_up(const Followed& followed, const os::Halt& halt);

private:
    void change_each(const std::function<bool(Followed&)>& change);

    const TargetTypes& types_;
    ConfigFile& config_;
    EnrolmentTable& enrolments_;
    const TargetFinder& finder_;
    const TargetOpener& opener_;
    Enroller& enroller_;
    /// Held from reading a record until it is stored again.
    std::mutex mutex_;
};

} // namespace awagc::service
