#pragma once

#include "daemon/os/dir.hpp"

/// Where git keeps things, read from its pointer files alone. Paths are absolute, and have no symlinks.
/// Everything throws `Failure`.
namespace awagc::os {

struct GitFolders {
    /// The checkout's own: `.git`, or for a linked worktree its registration, `<repository>/worktrees/<name>`.
    std::string own;
    /// The repository's, which all its checkouts share. Like `own`, it may be gone.
    std::string common;

    [[nodiscard]] bool is_linked() const { return own != common; }
    [[nodiscard]] bool repository_has_gone() const { return !stat_path(common); }
    [[nodiscard]] bool is_locked() const { return is_linked() && stat_path(join(own, "locked"), Links::keep); }
};

/// Whether a name is `.git`, in any letter case: some file systems ignore it.
bool is_dot_git(std::string_view name);
/// Whether a folder has what a repository's own folder has.
bool is_git_folder(const std::string& path);

/// For the top of a checkout. Nothing if it has no `.git`.
std::optional<GitFolders> git_folders_of(const std::string& checkout);
/// For the nearest checkout that holds `folder`.
std::optional<GitFolders> git_folders_around(std::string folder);

/// The checkout that a registration names, which may be gone. Nothing if it names none.
std::optional<std::string> checkout_of(const std::string& registration);
/// The checkouts of a repository that exist, the main one first.
std::vector<std::string> checkouts_of(const std::string& common);

} // namespace awagc::os
