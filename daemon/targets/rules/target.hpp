#pragma once

#include "daemon/gc/target.hpp"
#include "daemon/targets/options.hpp"
#include "daemon/targets/rules/rule.hpp"

namespace awagc::rules {

/// Nothing is taken that is, holds or lies in one of `own_paths`.
std::unique_ptr<gc::Target> make_target(Rule rule, const Options& options, const std::vector<std::string>& own_paths);

} // namespace awagc::rules
