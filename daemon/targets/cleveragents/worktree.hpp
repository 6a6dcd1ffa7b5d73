#pragma once

#include "daemon/os/dir.hpp"
#include "daemon/os/halt.hpp"

/// The link between a sandbox and the git repository of which it is a worktree. Everything throws `Failure`.
namespace awagc::cleveragents {

struct Worktree {
    /// `<git folder>/worktrees/<name>`, which may be gone.
    std::string registration;

    /// The checkout whose `.cleveragents` may know the sandbox's plan.
    [[nodiscard]] std::string repository() const;
    [[nodiscard]] bool locked() const;
};

/// What the sandbox's `.git` file names, if it has one.
std::optional<Worktree> worktree_of(const os::Dir& temp, const std::string& sandbox);

/// Removes the registration of a sandbox that is now the trash `name`. A sandbox can be a copy of somebody's
/// worktree, `.git` file and all, so the registration must itself name a sandbox in `temp` that is gone.
void drop_registration(const os::Dir& temp, const std::string& name, const os::Halt& halt);

} // namespace awagc::cleveragents
