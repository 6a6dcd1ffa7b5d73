#pragma once

#include "daemon/os/stat.hpp"

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace awagc::os {

std::string host_name();

/// The name of a process's program, or nothing much if it has gone.
std::string process_name(pid_t pid);

/// Tells whether pids are in use. The process table is read once, and only when it is needed.
class LivePids {
public:
    /// True also when some process has that pid inside its own PID namespace, and when it cannot be told.
    bool contains(std::int64_t pid);

private:
    std::optional<std::set<std::int64_t>> innermost_;
};

/// The working directories, programs and open files of all other processes that this user may examine.
/// They are known by inode, so the path that a process took to them, or its mount namespace, is no matter.
class OpenFiles {
public:
    /// Throws a `Failure` if the process table cannot be read.
    static OpenFiles scan();

    /// A process that holds the file.
    [[nodiscard]] std::optional<pid_t> holder(FileId file) const;

private:
    std::vector<std::pair<FileId, pid_t>> files_; // sorted
};

} // namespace awagc::os
