#pragma once

#include "daemon/os/dir.hpp"

#include <set>

namespace awagc::os {

std::string host_name();

/// Tells whether pids are in use. The process table is read once, and only when it is needed.
class LivePids {
public:
    /// True also when some process has that pid inside its own PID namespace, and when it cannot be told.
    /// A kernel thread does not count.
    bool contains(std::int64_t pid);

private:
    std::optional<std::set<std::int64_t>> innermost_;
};

/// What the other processes that this user may examine are using. Most of it is known by inode, so the path that a
/// process took to a file, or its mount namespace, is no matter.
class OpenFiles {
public:
    /// Throws a `Failure` if the process table cannot be read.
    static OpenFiles scan();

    /// A process that has the file open or mapped, runs it, names it on its command line or works in it.
    [[nodiscard]] std::optional<pid_t> user_of(FileId file) const;
    /// A process that uses something at or below `path`, among the uses that are known only by their path.
    [[nodiscard]] std::optional<pid_t> user_within(const std::string& path) const;

private:
    class Sink;
    std::vector<std::pair<FileId, pid_t>> files_;      // sorted
    std::vector<std::pair<std::string, pid_t>> paths_; // sorted
};

/// "name (pid 7) is using it"
std::string used_by(pid_t pid);

/// Whether a program has this Unix socket bound. Asking does not disturb it.
bool is_bound(const Dir& folder, const std::string& socket);

} // namespace awagc::os
