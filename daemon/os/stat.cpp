#include "daemon/os/stat.hpp"

#include "base/failure.hpp"

#include <cerrno>
#include <fcntl.h>
#include <filesystem>
#include <sys/stat.h>
#include <sys/statvfs.h>

namespace awagc::os {

void Stat::set_mode(mode_t mode, std::uint64_t link_count, std::uint64_t blocks) {
    constexpr std::uint64_t block_size = 512;
    switch (mode & S_IFMT) {
    case S_IFREG: type = FileType::regular; break;
    case S_IFDIR: type = FileType::folder; break;
    case S_IFLNK: type = FileType::symlink; break;
    case S_IFSOCK: type = FileType::socket; break;
    default: type = FileType::other;
    }
    permissions = mode & ALLPERMS;
    links = static_cast<std::uint32_t>(link_count);
    allocated = blocks * block_size;
}

bool Stamp::settled(Time now) const {
    using namespace std::chrono_literals;
    // Kernels stamp files from a clock that ticks every 10 ms or less; FAT keeps only even seconds.
    const bool whole_seconds = changed.time_since_epoch() % 1s == Duration::zero();
    return changed < now - (whole_seconds ? 3000ms : 30ms);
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

std::optional<FreeSpace> free_space_at(const std::string& path) {
    struct statvfs system{};
    if (::statvfs(path.c_str(), &system) != 0) return std::nullopt;
    return FreeSpace{std::uint64_t{system.f_bavail} * system.f_frsize,
                     std::uint64_t{system.f_blocks} * system.f_frsize};
}

} // namespace awagc::os
