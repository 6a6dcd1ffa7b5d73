#include "daemon/os/file.hpp"

#include "base/failure.hpp"
#include "base/paths.hpp"

#include <cerrno>
#include <fcntl.h>
#include <fmt/format.h>

namespace awagc::os {

std::optional<File> File::open_at(int folder, const std::string& name, std::string path, Links links) {
    const int follow = links == Links::follow ? 0 : O_NOFOLLOW;
    Fd fd(::openat(folder, name.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC | follow));
    if (!fd && (errno == ENOENT || errno == ENOTDIR)) return std::nullopt;
    if (!fd && errno == ELOOP) throw Failure(Exit::failed, path + " is a symlink, and is not followed");
    if (!fd) throw SystemFailure(errno, "open", path);
    Stat stat;
    if (const int error = stat_at(fd.get(), "", links, stat)) throw SystemFailure(error, "examine", path);
    if (stat.type != FileType::regular) throw Failure(Exit::failed, path + " is not a regular file");
    return File(std::move(fd), std::move(path), stat);
}

std::optional<File> File::open(const std::string& path) {
    auto file = open_at(AT_FDCWD, path, path, Links::follow);
    if (file) return file;
    // Behind a link that leads nowhere, the file is out of reach rather than absent.
    std::string nearest = path;
    while (nearest.size() > 1 && !stat_path(nearest, Links::keep)) nearest = parent_of(nearest);
    if (nearest == path || !stat_path(nearest)) throw Failure(Exit::failed, nearest + " is a symlink to nothing");
    return std::nullopt;
}

std::string File::contents(std::size_t limit) const {
    std::string bytes;
    std::size_t filled = 0;
    // The size is only a hint: the file may be growing, and those under /proc claim to be empty.
    for (std::size_t expected = stat_.size; expected <= limit; expected = filled) {
        bytes.resize(std::max(bytes.size(), expected + 4096));
        const std::size_t count = read(bytes.data() + filled, bytes.size() - filled);
        filled += count;
        if (count == 0) {
            bytes.resize(filled);
            return bytes;
        }
    }
    throw Failure(Exit::failed, fmt::format("{} is larger than the limit of {} KiB", path_, limit / 1024));
}

} // namespace awagc::os
