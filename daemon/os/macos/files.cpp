#include "daemon/os/platform.hpp"

#include <algorithm>
#include <cstdio>
#include <dirent.h>
#include <fcntl.h>
#include <memory>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

namespace awagc::os {

int stat_at(int fd, const char* name, Links links, Stat& result) {
    const int follow = links == Links::follow ? 0 : AT_SYMLINK_NOFOLLOW;
    struct stat status{};
    if ((*name == '\0' ? ::fstat(fd, &status) : ::fstatat(fd, name, &status, follow)) != 0) return errno;
    result.id = {.device = static_cast<std::uint32_t>(status.st_dev), .inode = status.st_ino};
    result.size = static_cast<std::uint64_t>(status.st_size);
    result.modified = time_from_epoch(status.st_mtimespec.tv_sec, status.st_mtimespec.tv_nsec);
    result.changed = time_from_epoch(status.st_ctimespec.tv_sec, status.st_ctimespec.tv_nsec);
    result.owner = status.st_uid;
    result.set_mode(status.st_mode, status.st_nlink, static_cast<std::uint64_t>(status.st_blocks));
    return 0;
}

int read_entries(int folder, const EntryVisit& visit) {
    const int own = ::openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (own < 0) return errno;
    const std::unique_ptr<DIR, int (*)(DIR*)> stream(::fdopendir(own), ::closedir);
    if (!stream) return errno;
    for (;;) {
        errno = 0;
        const dirent* entry = ::readdir(stream.get());
        if (entry == nullptr) return errno;
        visit(std::data(entry->d_name), entry->d_type, entry->d_ino);
    }
}

int rename_without_replacing(int from, const char* name, int to, const char* new_name) {
    if (::renameatx_np(from, name, to, new_name, RENAME_EXCL) == 0) return 0;
    if (errno != ENOTSUP) return errno;
    if (Stat taken; stat_at(to, new_name, Links::keep, taken) == 0) return EEXIST;
    return ::renameat(from, name, to, new_name) == 0 ? 0 : errno;
}

/// `fsync` leaves the data in the drive's cache. It is the fallback for file systems that have nothing better.
int sync_to_disk(int fd) { return ::fcntl(fd, F_FULLFSYNC) == 0 || ::fsync(fd) == 0 ? 0 : errno; }

bool links_count_subfolders(int /*folder*/) { return false; }

bool has_two_links(int /*folder*/, const char* /*name*/) { return false; }

std::vector<Mount> mounts() {
    std::vector<struct statfs> table(static_cast<std::size_t>(std::max(::getfsstat(nullptr, 0, MNT_NOWAIT), 0)));
    const int count = ::getfsstat(table.data(), static_cast<int>(table.size() * sizeof table.front()), MNT_NOWAIT);
    table.resize(static_cast<std::size_t>(std::max(count, 0)));
    std::vector<Mount> all;
    for (const struct statfs& mount : table) {
        const bool is_fuse = std::string_view(std::data(mount.f_fstypename)).contains("fuse");
        all.push_back({std::data(mount.f_mntonname), is_fuse || (mount.f_flags & MNT_LOCAL) == 0});
    }
    return all;
}

} // namespace awagc::os
