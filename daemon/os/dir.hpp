#pragma once

#include "base/failure.hpp"
#include "base/paths.hpp"
#include "daemon/os/file.hpp"

#include <atomic>
#include <cerrno>
#include <functional>
#include <vector>

namespace awagc::os {

struct DirEntry {
    std::string name;
    FileType type; ///< Never `unknown`.
};

class MountInTheWay : public Failure {
public:
    explicit MountInTheWay(const std::string& path) : Failure(Exit::failed, path + " is a mount, and is left alone") {}
};

/// An open folder. Names are resolved relative to its descriptor, and never through a symlink.
/// What is absent comes back as nothing; what cannot be told is thrown as a `Failure`.
class Dir {
public:
    /// Opens a folder that the user named, so through symlinks.
    static std::optional<Dir> open(const std::string& path);

    [[nodiscard]] int fd() const { return fd_.get(); }
    /// For messages only.
    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] std::string path_of(std::string_view name) const { return join(path_, name); }

    [[nodiscard]] std::optional<Dir> child(const std::string& name) const;
    /// This folder, opened anew.
    [[nodiscard]] Dir again() const;
    /// This folder with its lock, under the path that it has been given since.
    [[nodiscard]] Dir renamed(std::string path) const;
    /// Takes an exclusive `flock`, which lasts as long as this object. False if another has one.
    [[nodiscard]] bool try_lock() const;
    /// The same, but waits for it. Only for a folder of our own, which no other program locks.
    void lock() const;
    /// `child` for each part of a relative path; an empty one opens this folder anew.
    [[nodiscard]] std::optional<Dir> descend(std::string_view relative) const;
    /// The same, but throws `MountInTheWay` rather than leave this folder's mount.
    [[nodiscard]] std::optional<Dir> descend_within(std::string_view relative) const;
    /// The folder above, which must still be `expected`.
    [[nodiscard]] Dir parent(FileId expected) const;
    /// In the order of their inodes, in which they are quickest to examine: on the disk and in the kernel's memory,
    /// files that were made together lie together. For one thread at a time, unlike the rest.
    [[nodiscard]] std::vector<DirEntry> list() const;
    [[nodiscard]] Stat stat() const;
    [[nodiscard]] std::uint64_t device() const;
    [[nodiscard]] std::optional<Stat> stat(const std::string& name) const;
    [[nodiscard]] std::optional<File> file(const std::string& name) const;
    /// What a symlink holds. Nothing if `name` is no symlink.
    [[nodiscard]] std::optional<std::string> link(const std::string& name) const;

    /// Opens the child, making it first if it is absent.
    [[nodiscard]] Dir make_child(const std::string& name) const;
    /// `make_child` for each part of a relative path.
    [[nodiscard]] Dir make_path(std::string_view relative) const;
    /// Both return once the content is durable. A reader meets the old file or the new one, never a mixture.
    void replace_file(const std::string& name, std::string_view content) const;
    void append_to_file(const std::string& name, std::string_view content) const;
    /// `rename` into another folder, also for a folder that is read-only. Its mode stays as it is.
    void move(const std::string& name, const Dir& to, const std::string& new_name) const;
    /// Replaces nothing.
    void rename(const std::string& name, const Dir& to, const std::string& new_name) const;
    /// Removing what is already gone succeeds.
    void unlink(const std::string& name) const;
    void remove_folder(const std::string& name) const;
    /// Gives the owner full access, if `stat` shows that it lacks any.
    void make_writable(const Stat& stat) const;
    /// Makes the changes to this folder's entries durable.
    void sync() const;

private:
    Dir(Fd fd, std::string path) : fd_(std::move(fd)), path_(std::move(path)) {}

    /// 0 until it is first asked for.
    struct Device {
        Device() = default;
        Device(Device&& other) noexcept : value(other.value.load()) {}
        Device& operator=(Device&& other) noexcept {
            value = other.value.load();
            return *this;
        }
        std::atomic<std::uint64_t> value = 0;
    };

    Fd fd_;
    std::string path_;
    mutable Device device_;
    mutable bool was_listed_ = false;
};

/// Runs a step that makes a folder and puts the first thing into it. It is repeated if, between the two, another job
/// removes the folder as unused.
template <class Step>
auto again_if_removed(const Step& step) {
    for (int tries_left = 9;; --tries_left) {
        try {
            return step();
        } catch (const SystemFailure& failure) {
            if (failure.code() != ENOENT || tries_left == 0) throw;
        }
    }
}

/// Keeps one folder open, for work on many entries of which neighbours share their folder.
class LastFolder {
public:
    /// `base.descend(relative)`, for one and the same `base`.
    const std::optional<Dir>& open(const Dir& base, std::string_view relative) {
        if (!folder_ || relative != relative_) {
            folder_ = base.descend(relative);
            relative_ = relative;
        }
        return folder_;
    }

private:
    std::optional<Dir> folder_;
    std::string relative_;
};

} // namespace awagc::os
