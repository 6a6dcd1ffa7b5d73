#include "base/text.hpp"
#include "daemon/os/file.hpp"
#include "daemon/os/platform.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <dirent.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <memory>
#include <mntent.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/sysmacros.h>
#include <unistd.h>

namespace awagc::os {

int stat_at(int fd, const char* name, Links links, Stat& result) {
    const int follow = links == Links::follow ? 0 : AT_SYMLINK_NOFOLLOW;
    struct statx status; // NOLINT(cppcoreguidelines-pro-type-member-init): filled at once, a million times a scan
    if (::statx(fd, name, follow | AT_EMPTY_PATH | AT_NO_AUTOMOUNT, STATX_BASIC_STATS, &status) != 0) return errno;
    result.id = {.device = makedev(status.stx_dev_major, status.stx_dev_minor), .inode = status.stx_ino};
    result.size = status.stx_size;
    result.modified = time_from_epoch(status.stx_mtime.tv_sec, status.stx_mtime.tv_nsec);
    result.changed = time_from_epoch(status.stx_ctime.tv_sec, status.stx_ctime.tv_nsec);
    result.owner = status.stx_uid;
    result.mount_root = (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
    result.set_mode(status.stx_mode, status.stx_nlink, status.stx_blocks);
    return 0;
}

/// A store has a folder for nearly every blob, and a DIR stream would add three calls to each.
int read_entries(int folder, const EntryVisit& visit) {
    alignas(dirent64) std::array<char, 32768> buffer; // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (;;) {
        const ssize_t size = ::getdents64(folder, buffer.data(), buffer.size());
        if (size <= 0) return size == 0 || errno == ENOENT ? 0 : errno; // ENOENT: the folder was removed
        for (ssize_t at = 0; at < size;) {
            const auto* entry = reinterpret_cast<const dirent64*>(buffer.data() + at);
            visit(std::data(entry->d_name), entry->d_type, entry->d_ino);
            at += entry->d_reclen;
        }
    }
}

int rename_without_replacing(int from, const char* name, int to, const char* new_name) {
    if (::renameat2(from, name, to, new_name, RENAME_NOREPLACE) == 0) return 0;
    if (errno != EINVAL) return errno;
    // NFS and some others do not have the flag.
    if (Stat taken; stat_at(to, new_name, Links::keep, taken) == 0) return EEXIST;
    return ::renameat(from, name, to, new_name) == 0 ? 0 : errno;
}

int sync_to_disk(int fd) { return ::fsync(fd) == 0 ? 0 : errno; }

bool links_count_subfolders(int folder) {
    struct statfs system{};
    return ::fstatfs(folder, &system) == 0 &&
           (system.f_type == EXT4_SUPER_MAGIC || system.f_type == XFS_SUPER_MAGIC || system.f_type == TMPFS_MAGIC);
}

bool has_two_links(int folder, const char* name) {
    struct statx status; // NOLINT(cppcoreguidelines-pro-type-member-init)
    return ::statx(folder, name, AT_SYMLINK_NOFOLLOW | AT_NO_AUTOMOUNT | AT_STATX_DONT_SYNC, STATX_NLINK, &status) ==
               0 &&
           status.stx_nlink == 2;
}

std::vector<Mount> mounts() {
    constexpr auto remote_types = std::to_array<std::string_view>(
        {"nfs", "cifs", "smb", "fuse", "9p", "ceph", "afs", "autofs", "virtiofs", "lustre", "vboxsf", "coda"});
    std::vector<Mount> all;
    const std::unique_ptr<FILE, int (*)(FILE*)> table(::setmntent("/proc/self/mounts", "re"), ::endmntent);
    mntent entry{};
    for (std::array<char, 8192> line{};
         table && ::getmntent_r(table.get(), &entry, line.data(), line.size()) != nullptr;) {
        const auto is_its = [type = std::string_view(entry.mnt_type)](auto start) { return type.starts_with(start); };
        all.push_back({entry.mnt_dir, std::ranges::any_of(remote_types, is_its)});
    }
    return all;
}

} // namespace awagc::os
