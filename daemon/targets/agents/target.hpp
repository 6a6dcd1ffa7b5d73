#pragma once

#include "daemon/gc/target.hpp"
#include "daemon/targets/agents/layout.hpp"
#include "daemon/targets/agents/settings.hpp"
#include "daemon/targets/options.hpp"

namespace awagc::agents {

/// `root` holds `.cleveragents`, or is the home folder. `ours` has our config applied. The databases of
/// `enrolled` projects are asked about sandboxes too.
std::unique_ptr<gc::Target> make_target(const std::string& root, const Options& options, Settings ours,
                                        Projects enrolled);

} // namespace awagc::agents
