#pragma once

#include "daemon/gc/job.hpp"

#include <set>

namespace awagc::tree {

struct Markers {
    /// Relative paths of folders, each of which marks the folder that it is relative to.
    std::vector<std::string> folders;
    /// Whether to pass a folder of this name over.
    std::function<bool(std::string_view)> hides;
    /// The absolute paths of more folders to pass over.
    std::vector<std::string> passed_over;
};

struct Marked {
    /// Each marked folder, with its marker's position.
    std::set<std::pair<std::string, std::size_t>> projects;
    /// Says which folders could not be examined, and why.
    std::vector<std::string> unreadable;
};

/// Searches below a folder. It stays on that file system, and out of dependencies, repositories' own folders, caches,
/// the desktop's trash and awagc's own folders.
Marked find_markers(const std::string& top, Markers markers, const os::Halt& halt, gc::Listener& listener);

} // namespace awagc::tree
