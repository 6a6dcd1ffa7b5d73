#pragma once

#include "daemon/os/stat.hpp"

#include <functional>
#include <set>
#include <thread>
#include <vector>

/// What differs between systems, which `linux/` and `macos/` each provide. `stat_at` is among it too.
namespace awagc::os {

bool is_linux();

// Files. Those that return an `int` return errno.

using EntryVisit = std::function<void(std::string_view name, unsigned char d_type, std::uint64_t inode)>;
/// Visits each entry, from the descriptor's position.
int read_entries(int folder, const EntryVisit& visit);
/// Fails with EEXIST rather than replace anything.
int rename_without_replacing(int from, const char* name, int to, const char* new_name);
/// Returns once the changes would survive a power cut.
int sync_to_disk(int fd);
/// Whether a folder with two links has no folder in it, on this folder's file system.
bool links_count_subfolders(int folder);
/// Answers from memory, so a mount at `name` is not asked. False if it cannot be told.
bool has_two_links(int folder, const char* name);

struct Mount {
    std::string path;
    /// A server or a program answers for it, and may stop doing so.
    bool is_remote = false;
};
/// Asks no file system.
std::vector<Mount> mounts();

// Processes

/// Hears of what other processes use.
class UseSink {
public:
    virtual ~UseSink() = default;
    virtual void file(pid_t pid, FileId id) = 0;
    /// For a use that is known by its path, which has no symlinks.
    virtual void path(pid_t pid, std::string path) = 0;
    virtual void command_line(pid_t pid, const std::string& folder, const std::vector<std::string>& words) = 0;
};
/// Tells of the working folders, programs, open and mapped files and command lines of the other processes that this
/// user may examine. It waits for no file system. Throws a `Failure` if the process table cannot be read.
void list_uses(UseSink& sink);

/// The name of a process's program, or nothing much if it has gone.
std::string process_name(pid_t pid);
bool is_kernel_thread(pid_t pid);
/// The pids that processes have inside their own PID namespaces.
std::set<std::int64_t> innermost_pids();
/// False inside a PID namespace, which hides the processes outside it.
bool sees_all_processes();

// Threads, memory, time and the desktop

void move_to_another_core(std::thread& thread);
/// Both apply to this thread and to those that it starts.
void yield_processor();
void yield_processor_and_disk();
/// Gives the system back what a job has freed.
void release_free_memory();
/// A clock that never steps, and that counts the time for which the machine slept.
Duration uptime();
/// The command that shows a message on the desktop, as plain text.
std::vector<std::string> desktop_notifier(const std::string& message);

} // namespace awagc::os
