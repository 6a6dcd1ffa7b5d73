#pragma once

#include "daemon/os/halt.hpp"

#include <string>

namespace awagc::os {

/// The committer time of HEAD in the worktree that holds `folder`. Throws a `Failure` that says why there is none.
Time head_commit_time(const std::string& folder, const Halt& halt);

} // namespace awagc::os
