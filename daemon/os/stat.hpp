#pragma once

#include "base/time.hpp"

#include <algorithm>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <sys/types.h>

namespace awagc::os {

enum class FileType : std::uint8_t { unknown, regular, folder, symlink, socket, other };

struct FileId {
    std::uint64_t device = 0;
    std::uint64_t inode = 0;
    auto operator<=>(const FileId&) const = default;
};

/// Differs whenever the file's content may, provided that it was `settled` when it was taken.
struct Stamp {
    FileId id;
    std::uint64_t size = 0;
    Time modified;
    Time changed;
    bool operator==(const Stamp&) const = default;

    /// False if the file changed so shortly before `now` that another change could leave the same times.
    /// `now` must be read before the stamp is.
    [[nodiscard]] bool settled(Time now) const;
};

struct Stat : Stamp {
    FileType type = FileType::unknown;
    bool mount_root = false;
    mode_t permissions = 0;
    uid_t owner = 0;
    std::uint32_t links = 0;
    /// Its blocks, in bytes.
    std::uint64_t allocated = 0;

    void set_mode(mode_t mode, std::uint64_t link_count, std::uint64_t blocks);
    [[nodiscard]] bool has_other_names() const { return type != FileType::folder && links > 1; }
    /// What removing this name releases.
    [[nodiscard]] std::uint64_t disk_bytes() const { return has_other_names() ? 0 : allocated; }
    /// When it came here or last changed: a copy keeps its original's mtime, but not its ctime. Any new name renews
    /// a ctime, so that of a file with other names says nothing.
    [[nodiscard]] Time arrived() const { return has_other_names() ? modified : std::max(modified, changed); }
    [[nodiscard]] const Stamp& stamp() const { return *this; }
    /// Whether reaching this from a folder on `device` enters another mount.
    [[nodiscard]] bool leaves(std::uint64_t device) const {
        return mount_root || (type == FileType::folder && id.device != device);
    }
};

enum class Links : std::uint8_t { keep, follow };

/// Returns errno. An empty `name` means `fd` itself.
int stat_at(int fd, const char* name, Links links, Stat& result);

/// Follows symlinks. Nothing if the path is absent; any other error is thrown.
std::optional<Stat> stat_path(const std::string& path, Links links = Links::follow);
/// The same, but nothing on any error, so never a ground for deleting.
std::optional<Stat> peek(const std::string& path, Links links = Links::follow);
/// The path without symlinks, `.` or `..`, as far as it exists.
std::string real_path(const std::string& path);

struct FreeSpace {
    std::uint64_t available = 0;
    std::uint64_t total = 0;
};
/// Of the file system that holds a path. Nothing on any error. Unlike `stat`, this always asks a remote one's server.
std::optional<FreeSpace> free_space_at(const std::string& path);

} // namespace awagc::os
