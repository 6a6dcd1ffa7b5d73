#pragma once

#include "daemon/service/request.hpp"
#include "daemon/service/target_finder.hpp"
#include "daemon/service/target_opener.hpp"

namespace awagc::service {

/// The targets of one request, and the config as it was when they were chosen.
struct Selected {
    const TargetOpener& opener;
    const os::Halt& halt;
    std::shared_ptr<const Config> config;
    std::vector<TargetSpec> specs;
    /// Folders that a search could not examine.
    std::vector<std::string> warnings;

    template <class Body, class Act>
    [[nodiscard]] proto::Targets<Body> for_each_target(TargetOpener::Order order, Act act) const {
        return opener.for_each_target<Body>(specs, *config, halt, order, act);
    }
};

/// Takes a request from its selection to its targets.
struct Selector {
    const TargetTypes& types;
    ConfigFile& config;
    const TargetFinder& finder;
    const TargetOpener& opener;

    [[nodiscard]] Selected select(const proto::Selection& selection, const Request& request) const;
    /// For targets that are chosen some other way.
    [[nodiscard]] Selected exactly(std::vector<TargetSpec> specs, const Request& request) const;
};

} // namespace awagc::service
