#pragma once

#include "daemon/os/walk.hpp"

namespace awagc::tree {

enum class Choice : std::uint8_t { pass, enter, take };
using Choose = std::function<Choice(const os::Place&)>;

/// Whether a folder of this name is managed by a program that a change to any file in it would break.
bool is_repository_or_store(std::string_view name);

/// A symlink, by its own absolute path and that of what it holds.
struct Symlink {
    std::string path;
    std::string target;
};

/// What a search below one folder came upon besides the entries, as relative paths.
struct Found {
    std::vector<std::string> trash;
    std::vector<std::string> mounts;
    /// With the reason. The empty path stands for the whole folder, and then no entry may be used.
    std::vector<std::pair<std::string, std::string>> unreadable;
    /// Those that were not taken.
    std::vector<Symlink> symlinks;
};

/// `take` gets each entry's relative path, and when a folder above it was last moved, if that can be told.
using Take = std::function<void(std::string_view relative, os::FileType type, Time moved)>;

/// Never enters or takes a repository's or a store's own folder, or awagc's, and never enters a symlink or a mount.
Found find(const os::Dir& top, const os::Halt& halt, const Choose& choose, const Take& take);

} // namespace awagc::tree
