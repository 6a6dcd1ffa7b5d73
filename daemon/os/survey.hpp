#pragma once

#include "daemon/os/dir.hpp"
#include "daemon/os/halt.hpp"

#include <functional>

namespace awagc::os {

/// What one look at a file, or at a folder and all that it holds, shows.
struct Survey {
    Stat top;
    Time newest_modified = Time::min();
    Time newest_changed = Time::min();
    std::uint64_t bytes = 0; ///< The sizes of the regular files.
    std::uint64_t disk_bytes = 0;
    bool has_mount = false;
    bool has_foreign_owner = false;
    /// Why some part could not be examined; the figures then cover the rest.
    std::string error;
};

/// Nothing if `name` is absent. `each_file` is told of everything that is examined.
std::optional<Survey> survey(const Dir& parent, const std::string& name, const Halt& halt,
                             const std::function<void(FileId)>& each_file = {});

} // namespace awagc::os
