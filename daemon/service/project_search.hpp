#pragma once

#include "daemon/targets/type.hpp"

namespace awagc::service {

/// The circumstances of a search for projects.
struct Search {
    const os::Halt& halt;
    gc::Listener& listener;
    /// The absolute paths of more folders to pass over.
    std::vector<std::string> passed_over;
    /// Names the folders that could not be examined.
    std::vector<std::string> warnings;
};

/// The targets of every project below a folder, in the order of their paths. It stays on the folder's file system,
/// and out of dependencies, repositories' own folders, caches and the desktop's trash.
std::vector<TargetId> find_projects(const std::string& folder, const TargetTypes& types, Search& search);

} // namespace awagc::service
