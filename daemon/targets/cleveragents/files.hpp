#pragma once

#include "daemon/targets/cleveragents/layout.hpp"
#include "daemon/targets/cleveragents/settings.hpp"
#include "daemon/targets/tree/target.hpp"

/// The kinds that are plain files.
namespace awagc::cleveragents {

void plan_checkpoints(const Layout& layout, const Settings& settings, tree::Planning& planning);
void plan_logs(const Layout& layout, const Settings& settings, tree::Planning& planning);
void plan_backups(const Layout& layout, const Settings& settings, tree::Planning& planning);

} // namespace awagc::cleveragents
