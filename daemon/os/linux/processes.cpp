#include "base/text.hpp"
#include "daemon/os/dir.hpp"
#include "daemon/os/platform.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

namespace awagc::os {
namespace {

/// A process with a million mappings still fits.
constexpr std::size_t proc_file_limit = 256 << 20;

/// The process has ended, or is not ours to examine.
bool out_of_sight(int error) { return error == ENOENT || error == ESRCH || error == EACCES || error == EPERM; }

std::string text_of(const Dir& process, const std::string& name) {
    const auto file = process.file(name);
    return file ? file->contents(proc_file_limit) : "";
}

/// Empty if it cannot be read.
std::string text_of(pid_t pid, const char* name) {
    try {
        const auto process = Dir::open("/proc/" + std::to_string(pid));
        return process ? text_of(*process, name) : "";
    } catch (const Failure&) {
        return {};
    }
}

void each_process(const std::function<void(const Dir&, pid_t)>& visit) {
    const auto proc = Dir::open("/proc");
    const auto self = proc ? proc->link("self") : std::nullopt;
    if (!proc || !self) throw Failure(Exit::failed, "cannot see processes: /proc is not mounted");
    for (const DirEntry& entry : proc->list()) {
        const auto pid = whole_number(entry.name);
        if (!pid || entry.name == self) continue;
        try {
            if (const auto process = proc->child(entry.name)) visit(*process, static_cast<pid_t>(*pid));
        } catch (const SystemFailure& failure) {
            if (!out_of_sight(failure.code())) throw;
        }
    }
}

/// Where one of a process's links leads. The kernel gives no path that is longer than PATH_MAX.
std::optional<std::string> path_behind(const Dir& folder, const std::string& link) {
    try {
        return folder.link(link);
    } catch (const SystemFailure& failure) {
        if (failure.code() != ENAMETOOLONG) throw;
        return std::nullopt;
    }
}

/// AT_STATX_DONT_SYNC answers from memory, so a file on a silent server costs nothing.
void follow(const Dir& folder, const std::string& link, pid_t pid, UseSink& sink) {
    struct statx status{};
    if (::statx(folder.fd(), link.c_str(), AT_STATX_DONT_SYNC | AT_NO_AUTOMOUNT, STATX_INO, &status) == 0) {
        sink.file(pid, {makedev(status.stx_dev_major, status.stx_dev_minor), status.stx_ino});
    } else if (auto path = path_behind(folder, link)) { // its file system has failed, but its name is still known
        sink.path(pid, std::move(*path));
    }
}

/// A line is "range modes offset major:minor inode path". On btrfs and overlays that device is not the one that
/// `stat` gives, so the path counts too.
void list_mappings(const std::string& maps, pid_t pid, UseSink& sink) {
    std::string_view last;
    for (std::string_view rest = maps; !rest.empty();) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        const std::size_t path_at = line.find('/');
        if (path_at == std::string_view::npos || std::exchange(last, line.substr(path_at)) == line.substr(path_at))
            continue;
        sink.path(pid, std::string(last));
        const auto columns = split(line.substr(0, path_at), ' ');
        const auto device = columns.size() > 4 ? split(columns[3], ':') : std::vector<std::string>();
        if (device.size() != 2) continue;
        constexpr int hex = 16;
        sink.file(pid, {makedev(std::stoul(device[0], nullptr, hex), std::stoul(device[1], nullptr, hex)),
                        std::stoull(columns[4])});
    }
}

} // namespace

void list_uses(UseSink& sink) {
    each_process([&](const Dir& process, pid_t pid) {
        const std::string folder = path_behind(process, "cwd").value_or("");
        sink.command_line(pid, folder, split(text_of(process, "cmdline"), '\0'));
        for (const char* link : {"cwd", "exe", "root"}) follow(process, link, pid, sink);
        if (const auto descriptors = process.child("fd")) {
            for (const DirEntry& entry : descriptors->list()) follow(*descriptors, entry.name, pid, sink);
        }
        list_mappings(text_of(process, "maps"), pid, sink);
    });
}

std::string process_name(pid_t pid) {
    const std::string name(trim(text_of(pid, "comm")));
    return name.empty() ? "a process" : name;
}

bool is_kernel_thread(pid_t pid) {
    constexpr std::size_t flags_column = 6; // after the name, which may hold anything
    constexpr std::int64_t kernel_thread = 0x00200000;
    const std::string stat = text_of(pid, "stat");
    const auto columns = split(stat.substr(stat.rfind(')') + 1), ' ');
    return columns.size() > flags_column && (whole_number(columns[flags_column]).value_or(0) & kernel_thread) != 0;
}

std::set<std::int64_t> innermost_pids() {
    std::set<std::int64_t> pids;
    each_process([&](const Dir& process, pid_t) {
        const std::string status = text_of(process, "status");
        const std::size_t start = status.find("\nNSpid:");
        if (start == std::string::npos) return;
        const std::string_view line = std::string_view(status).substr(0, status.find('\n', start + 1));
        const auto pid = whole_number(line.substr(line.rfind('\t')));
        if (pid && line.rfind('\t') > start + std::string_view("\nNSpid:").size()) pids.insert(*pid);
    });
    return pids;
}

bool sees_all_processes() {
    constexpr std::uint64_t initial_namespace = 0xEFFFFFFC; // the kernel's PROC_PID_INIT_INO
    const auto own = peek("/proc/self/ns/pid");
    return own && own->id.inode == initial_namespace;
}

} // namespace awagc::os
