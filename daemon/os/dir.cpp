#include "daemon/os/dir.hpp"

#include "base/failure.hpp"
#include "base/text.hpp"
#include "daemon/os/platform.hpp"
#include "daemon/os/random.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>

#include <sys/stat.h>
#include <unistd.h>

namespace awagc::os {
namespace {

constexpr int folder_flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;

FileType type_of_entry(unsigned char type) {
    switch (type) {
    case DT_REG: return FileType::regular;
    case DT_DIR: return FileType::folder;
    case DT_LNK: return FileType::symlink;
    case DT_SOCK: return FileType::socket;
    case DT_UNKNOWN: return FileType::unknown;
    default: return FileType::other;
    }
}

void write_durably(const Dir& folder, const std::string& name, int flags, std::string_view content) {
    const Fd file(::openat(folder.fd(), name.c_str(), flags | O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC,
                           S_IRUSR | S_IWUSR));
    if (!file) throw SystemFailure(errno, "write to", folder.path_of(name));
    write_all(file.get(), content, folder.path_of(name));
    if (const int error = sync_to_disk(file.get())) throw SystemFailure(error, "sync", folder.path_of(name));
}

} // namespace

std::optional<Dir> Dir::open(const std::string& path) {
    Fd fd(::open(path.c_str(), folder_flags));
    if (fd) return Dir(std::move(fd), path);
    if (errno == ENOENT) return std::nullopt;
    throw SystemFailure(errno, "open", path);
}

std::optional<Dir> Dir::child(const std::string& name) const {
    Fd fd(::openat(fd_.get(), name.c_str(), folder_flags | O_NOFOLLOW));
    if (fd) return Dir(std::move(fd), path_of(name));
    const int error = errno;
    if (error == ENOENT) return std::nullopt;
    if (error != ENOTDIR && error != ELOOP) throw SystemFailure(error, "open", path_of(name));
    const auto found = stat(name);
    const bool is_link = found && found->type == FileType::symlink;
    throw Failure(Exit::failed, path_of(name) + (is_link ? " is a symlink, and is not followed" : " is not a folder"));
}

Dir Dir::again() const {
    Fd fd(::openat(fd_.get(), ".", folder_flags));
    if (!fd) throw SystemFailure(errno, "open", path_);
    return {std::move(fd), path_};
}

Dir Dir::renamed(std::string path) const {
    Fd fd(::fcntl(fd_.get(), F_DUPFD_CLOEXEC, 0));
    if (!fd) throw SystemFailure(errno, "open", path);
    return {std::move(fd), std::move(path)};
}

/// A file system without locks is used without them.
bool Dir::try_lock() const { return ::flock(fd_.get(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK; }

void Dir::lock() const {
    while (::flock(fd_.get(), LOCK_EX) != 0 && errno == EINTR) {
    }
}

std::optional<Dir> Dir::descend(std::string_view relative) const {
    if (relative.empty()) return again();
    std::optional<Dir> reached;
    for (const std::string& name : split(relative, '/')) {
        reached = (reached ? *reached : *this).child(name);
        if (!reached) break;
    }
    return reached;
}

std::optional<Dir> Dir::descend_within(std::string_view relative) const {
    if (relative.empty()) return again();
    const std::size_t slash = relative.find('/');
    auto next = child(std::string(relative.substr(0, slash)));
    if (next && next->stat().leaves(device())) throw MountInTheWay(next->path());
    if (next && slash != std::string_view::npos) return next->descend_within(relative.substr(slash + 1));
    return next;
}

Dir Dir::parent(FileId expected) const {
    Fd fd(::openat(fd_.get(), "..", folder_flags));
    if (!fd) throw SystemFailure(errno, "open the folder above", path_);
    Dir above(std::move(fd), parent_of(path_));
    if (above.stat().id != expected) throw Failure(Exit::failed, path_ + " was moved while it was being read");
    return above;
}

std::vector<DirEntry> Dir::list() const {
    if (std::exchange(was_listed_, true) && ::lseek(fd_.get(), 0, SEEK_SET) != 0)
        throw SystemFailure(errno, "list", path_);
    struct Listed {
        std::size_t name_at;
        /// The low bits are enough to bring neighbours together.
        std::uint32_t inode;
        FileType type;
    };
    std::vector<Listed> listed;
    std::string names;
    const int error = read_entries(fd_.get(), [&](std::string_view name, unsigned char d_type, std::uint64_t inode) {
        if (name == "." || name == "..") return;
        FileType type = type_of_entry(d_type);
        if (type == FileType::unknown) type = stat(std::string(name)).value_or(Stat()).type;
        if (type == FileType::unknown) return;
        listed.push_back({names.size(), static_cast<std::uint32_t>(inode), type});
        names.append(name).append(1, '\0');
    });
    if (error != 0) throw SystemFailure(error, "list", path_);

    std::ranges::sort(listed, {}, &Listed::inode);
    std::vector<DirEntry> entries;
    entries.reserve(listed.size());
    for (const Listed& each : listed) entries.push_back({&names[each.name_at], each.type});
    return entries;
}

std::uint64_t Dir::device() const {
    if (device_.value == 0) device_.value = stat().id.device;
    return device_.value;
}

std::optional<std::string> Dir::link(const std::string& name) const {
    std::array<char, PATH_MAX> target; // NOLINT(cppcoreguidelines-pro-type-member-init)
    const ssize_t length = ::readlinkat(fd_.get(), name.c_str(), target.data(), target.size());
    if (length >= 0) return std::string(target.data(), static_cast<std::size_t>(length));
    if (errno == ENOENT || errno == EINVAL) return std::nullopt;
    throw SystemFailure(errno, "read", path_of(name));
}

Stat Dir::stat() const {
    Stat result;
    if (const int error = stat_at(fd_.get(), "", Links::keep, result)) throw SystemFailure(error, "examine", path_);
    return result;
}

std::optional<Stat> Dir::stat(const std::string& name) const {
    Stat result;
    const int error = stat_at(fd_.get(), name.c_str(), Links::keep, result);
    if (error == ENOENT) return std::nullopt;
    if (error != 0) throw SystemFailure(error, "examine", path_of(name));
    return result;
}

std::optional<File> Dir::file(const std::string& name) const {
    return File::open_at(fd_.get(), name, path_of(name), Links::keep);
}

Dir Dir::make_child(const std::string& name) const {
    if (auto present = child(name)) return std::move(*present);
    if (::mkdirat(fd_.get(), name.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
        throw SystemFailure(errno, "create", path_of(name));
    }
    if (auto made = child(name)) return std::move(*made);
    throw SystemFailure(ENOENT, "create", path_of(name));
}

Dir Dir::make_path(std::string_view relative) const {
    Dir reached = again();
    for (const std::string& name : split(relative, '/')) reached = reached.make_child(name);
    return reached;
}

void Dir::replace_file(const std::string& name, std::string_view content) const {
    const std::string draft = '.' + random_token() + ".new";
    try {
        write_durably(*this, draft, O_EXCL, content);
        if (::renameat(fd(), draft.c_str(), fd(), name.c_str()) != 0)
            throw SystemFailure(errno, "write to", path_of(name));
    } catch (const Failure&) {
        ::unlinkat(fd(), draft.c_str(), 0);
        throw;
    }
    sync();
}

void Dir::append_to_file(const std::string& name, std::string_view content) const {
    const bool is_new = !stat(name);
    write_durably(*this, name, O_APPEND, content);
    if (is_new) sync();
}

/// Moving a folder rewrites its `..`, which takes write access to it.
void Dir::move(const std::string& name, const Dir& to, const std::string& new_name) const {
    const auto found = stat(name);
    const bool is_locked = found && found->type == FileType::folder && (found->permissions & S_IWUSR) == 0;
    const auto folder = is_locked ? child(name) : std::nullopt;
    if (!found || !folder) return rename(name, to, new_name);
    folder->make_writable(*found);
    const int error = rename_without_replacing(fd(), name.c_str(), to.fd(), new_name.c_str());
    ::fchmod(folder->fd(), found->permissions);
    if (error != 0) throw SystemFailure(error, "move", path_of(name));
}

void Dir::rename(const std::string& name, const Dir& to, const std::string& new_name) const {
    const int error = rename_without_replacing(fd_.get(), name.c_str(), to.fd(), new_name.c_str());
    if (error != 0) throw SystemFailure(error, "move", path_of(name));
}

void Dir::unlink(const std::string& name) const {
    if (::unlinkat(fd_.get(), name.c_str(), 0) == 0 || errno == ENOENT) return;
    const int error = errno;
    throw SystemFailure(error, "remove", path_of(name));
}

void Dir::remove_folder(const std::string& name) const {
    if (::unlinkat(fd_.get(), name.c_str(), AT_REMOVEDIR) == 0 || errno == ENOENT) return;
    const int error = errno;
    throw SystemFailure(error, "remove", path_of(name));
}

void Dir::make_writable(const Stat& stat) const {
    if ((stat.permissions & S_IRWXU) == S_IRWXU || stat.owner != ::geteuid()) return;
    if (::fchmod(fd_.get(), stat.permissions | S_IRWXU) != 0) throw SystemFailure(errno, "make writable", path_);
}

void Dir::sync() const {
    // EINVAL: the file system has nothing to sync for a folder.
    const int error = sync_to_disk(fd_.get());
    if (error != 0 && error != EINVAL) throw SystemFailure(error, "sync", path_);
}

} // namespace awagc::os
