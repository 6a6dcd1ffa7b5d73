#pragma once

#include "daemon/os/walk.hpp"

namespace awagc::os {

/// What one look at a file, or at a folder and all that it holds, shows.
struct Survey {
    /// A file with several names.
    struct Shared {
        FileId id;
        std::uint64_t allocated = 0;
        auto operator<=>(const Shared&) const = default;
    };

    Stat top;
    Time newest_modified = Time::min();
    /// The latest `Stat::arrived`.
    Time newest_arrived = Time::min();
    std::uint64_t bytes = 0; ///< The sizes of the regular files.
    /// What removing it releases.
    std::uint64_t disk_bytes = 0;
    /// Those that have a name elsewhere too, and so are not in `disk_bytes`. Each is listed once.
    std::vector<Shared> shared;
    bool has_mount = false;
    bool has_foreign_owner = false;
    /// Why some part could not be examined; the figures then cover the rest.
    std::optional<std::string> error;
};

/// Told of everything that a survey examines, on several threads at once. `name` is in `folder`, or is empty for
/// that folder itself.
using Notice = std::function<void(const Dir& folder, const std::string& name, const Stat& stat)>;

/// Nothing if `name` is absent.
std::optional<Survey> survey(const Dir& parent, const std::string& name, const Halt& halt, const Notice& notice = {});

} // namespace awagc::os
