#pragma once

#include "daemon/targets/cleveragents/layout.hpp"
#include "daemon/targets/cleveragents/settings.hpp"
#include "daemon/targets/tree/collection.hpp"

namespace awagc::cleveragents {

/// Plans the kinds that are plain files: checkpoints, logs and backups.
struct Files {
    const Layout& layout;
    const Settings& settings;
    tree::Collection& collection;
    const gc::Job& job;
    gc::Plan& plan;

    void plan_checkpoints() const;
    void plan_logs() const;
    void plan_backups() const;

private:
    std::vector<tree::Entry> gather(Kind kind, const std::function<tree::Choice(const os::Place&)>& choose) const;
    void plan_by_age(Kind kind, std::string_view ending, Reason too_recent, Reason expired) const;
};

} // namespace awagc::cleveragents
