#pragma once

#include "daemon/os/walk.hpp"

#include <functional>

namespace awagc::tree {

enum class Choice : std::uint8_t { pass, enter, take };

/// Whether a folder of this name is managed by a program that a change to any file in it would break.
bool is_repository_or_store(std::string_view name);

/// What a search below one folder came upon, as relative paths.
struct Found {
    std::vector<std::string> taken;
    std::vector<std::string> trash;
    std::vector<std::string> mounts;
    /// With the reason.
    std::vector<std::pair<std::string, std::string>> unreadable;
};

/// Never enters or takes `.git`, `.awa` or trash, and never enters a symlink or a mount.
Found find(const os::Dir& base, const os::Halt& halt, const std::function<Choice(const os::Place&)>& choose);

} // namespace awagc::tree
