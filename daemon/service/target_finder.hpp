#pragma once

#include "daemon/service/config.hpp"
#include "daemon/service/project_search.hpp"
#include "daemon/service/state/enrolment_table.hpp"

namespace awagc::service {

/// Works out which targets a request means, and with what options.
class TargetFinder {
public:
    TargetFinder(const Locations& at, const TargetTypes& types, const EnrolmentTable& enrolments)
        : at_(at), types_(types), enrolments_(enrolments) {}

    /// The selection with only the variables that some type reads. Throws a usage `Failure` if it makes no sense.
    [[nodiscard]] proto::Selection checked(proto::Selection selection) const;

    /// For a selection that is `checked`. Finding none is a not-found `Failure`, except in a scan.
    [[nodiscard]] std::vector<TargetSpec> choose(const proto::Selection& selection, const Config& config,
                                                 Search& search) const;
    /// The nearest project's target of each type, from `path` upwards.
    [[nodiscard]] std::vector<TargetSpec> nearest(const proto::Selection& selection, const std::string& path) const;
    /// The same for the types' named targets in projects.
    [[nodiscard]] std::vector<TargetSpec> nearest_named(const proto::Selection& selection,
                                                        const std::string& path) const;
    /// Every target that may have a candidate at `path`, the likeliest first.
    [[nodiscard]] std::vector<TargetSpec> around(const proto::Selection& selection, const Config& config,
                                                 const std::string& path) const;
    /// Every target below a folder; for the home folder, also those that belong to the user.
    [[nodiscard]] std::vector<TargetSpec> below(const proto::Selection& selection, const Config& config,
                                                const std::string& folder, Search& search) const;

    /// How a request with this selection collects a target.
    [[nodiscard]] TargetSpec spec_of(TargetId id, const proto::Selection& selection) const;

    /// The folders that a selection starts from, without symlinks.
    [[nodiscard]] std::vector<std::string> folders_of(const proto::Selection& selection) const;
    [[noreturn]] void found_none(const proto::Selection& selection, const std::string& where) const;

private:
    [[nodiscard]] bool admits(const proto::Selection& selection, const TargetType& type) const;
    [[nodiscard]] User user_of(const proto::Selection& selection, const Config& config, const TargetType& type) const;
    [[nodiscard]] std::string home_of(const proto::Selection& selection) const;
    [[nodiscard]] std::vector<TargetSpec> enrolled(const proto::Selection& selection) const;
    [[nodiscard]] std::vector<TargetSpec> of_user(const proto::Selection& selection, const Config& config) const;
    [[nodiscard]] std::vector<TargetSpec> named(const proto::Selection& selection, const Config& config,
                                                Search& search) const;
    [[nodiscard]] std::vector<TargetSpec> at_folder(const proto::Selection& selection, const Config& config,
                                                    const std::string& folder) const;

    const Locations& at_;
    const TargetTypes& types_;
    const EnrolmentTable& enrolments_;
};

/// The targets that a selection names, as pairs of a type's token and a name.
std::vector<std::pair<std::string, std::string>> names_in(const proto::Selection& selection);

} // namespace awagc::service
