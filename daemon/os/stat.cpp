#include "daemon/os/stat.hpp"

#include "proto/failure.hpp"

#include <cerrno>
#include <fcntl.h>
#include <filesystem>
#include <sys/stat.h>
#ifdef __linux__
#include <sys/sysmacros.h>
#endif

namespace awagc::os {
namespace {

void set_mode(Stat& result, mode_t mode, std::uint64_t links, std::uint64_t blocks) {
    constexpr std::uint64_t block_size = 512;
    switch (mode & S_IFMT) {
    case S_IFREG: result.type = FileType::regular; break;
    case S_IFDIR: result.type = FileType::folder; break;
    case S_IFLNK: result.type = FileType::symlink; break;
    default: result.type = FileType::other;
    }
    result.permissions = mode & ALLPERMS;
    result.disk_bytes = result.type == FileType::folder || links <= 1 ? blocks * block_size : 0;
}

} // namespace

bool Stamp::settled(Time now) const {
    using namespace std::chrono_literals;
    // Kernels stamp files from a clock that ticks every 10 ms or less; FAT keeps only even seconds.
    const bool whole_seconds = changed.time_since_epoch() % 1s == Duration::zero();
    return changed < now - (whole_seconds ? 3000ms : 30ms);
}

int stat_at(int fd, const char* name, Links links, Stat& result) {
    const int follow = links == Links::follow ? 0 : AT_SYMLINK_NOFOLLOW;
#ifdef __linux__
    struct statx status; // NOLINT(cppcoreguidelines-pro-type-member-init): filled at once, a million times a scan
    if (::statx(fd, name, follow | AT_EMPTY_PATH | AT_NO_AUTOMOUNT, STATX_BASIC_STATS, &status) != 0) return errno;
    result.id = {.device = makedev(status.stx_dev_major, status.stx_dev_minor), .inode = status.stx_ino};
    result.size = status.stx_size;
    result.modified = time_from_epoch(status.stx_mtime.tv_sec, status.stx_mtime.tv_nsec);
    result.changed = time_from_epoch(status.stx_ctime.tv_sec, status.stx_ctime.tv_nsec);
    result.owner = status.stx_uid;
    result.mount_root = (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
    set_mode(result, status.stx_mode, status.stx_nlink, status.stx_blocks);
#else
    struct stat status{};
    if ((*name == '\0' ? ::fstat(fd, &status) : ::fstatat(fd, name, &status, follow)) != 0) return errno;
    result.id = {.device = static_cast<std::uint64_t>(status.st_dev), .inode = status.st_ino};
    result.size = static_cast<std::uint64_t>(status.st_size);
    result.modified = time_from_epoch(status.st_mtimespec.tv_sec, status.st_mtimespec.tv_nsec);
    result.changed = time_from_epoch(status.st_ctimespec.tv_sec, status.st_ctimespec.tv_nsec);
    result.owner = status.st_uid;
    set_mode(result, status.st_mode, status.st_nlink, static_cast<std::uint64_t>(status.st_blocks));
#endif
    return 0;
}

std::optional<Stat> stat_path(const std::string& path, Links links) {
    Stat result;
    const int error = stat_at(AT_FDCWD, path.c_str(), links, result);
    if (error == ENOENT || error == ENOTDIR) return std::nullopt;
    if (error != 0) throw SystemFailure(error, "examine", path);
    return result;
}

std::optional<Stat> peek(const std::string& path, Links links) {
    Stat result;
    return stat_at(AT_FDCWD, path.c_str(), links, result) == 0 ? std::optional(result) : std::nullopt;
}

std::string real_path(const std::string& path) {
    std::error_code error;
    std::string real = std::filesystem::weakly_canonical(path, error);
    if (error) throw SystemFailure(error.value(), "resolve", path);
    if (real.size() > 1 && real.ends_with('/')) real.pop_back();
    return real;
}

} // namespace awagc::os
