#pragma once

#include "daemon/os/git_layout.hpp"
#include "daemon/os/halt.hpp"
#include "daemon/os/repository.hpp"

namespace awagc::tree {

enum class IgnoredFiles : std::uint8_t {
    /// As for `git worktree remove`.
    do_not_count,
    /// Unless they are in a folder that a build makes again, or the main checkout has the same bytes.
    count,
};

/// How a checkout's files differ from its HEAD.
struct Changes {
    std::size_t modified = 0;
    std::size_t deleted = 0;
    std::size_t staged = 0;
    std::size_t untracked = 0;
    std::size_t ignored = 0;
    std::string first_ignored;
};

/// Unlike `git status`, it believes no setting or mark that hides a change. Throws a `Failure` if it cannot tell.
Changes changes_in(const std::string& checkout, const os::GitFolders& folders, const os::Repository& repository,
                   IgnoredFiles ignored, const os::Halt& halt);

} // namespace awagc::tree
