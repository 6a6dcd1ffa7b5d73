#include "daemon/os/processes.hpp"

#include "daemon/os/dir.hpp"
#include "proto/failure.hpp"
#include "proto/text.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <functional>
#include <limits>
#include <unistd.h>
#ifdef __APPLE__
#include <libproc.h>
#endif

namespace awagc::os {
namespace {

using FileSink = std::function<void(FileId, pid_t)>;

#ifdef __linux__

constexpr std::size_t status_limit = 1 << 20;

/// The process has ended, or is not ours to examine.
bool out_of_sight(int error) { return error == ENOENT || error == ESRCH || error == EACCES || error == EPERM; }

void each_process(const std::function<void(const Dir&, pid_t)>& visit) {
    const auto proc = Dir::open("/proc");
    if (!proc || !proc->stat("self")) throw Failure(Exit::failed, "cannot see processes: /proc is not mounted");
    for (const DirEntry& entry : proc->list()) {
        const auto pid = whole_number(entry.name);
        if (!pid || *pid == ::getpid()) continue;
        try {
            if (const auto process = proc->child(entry.name)) visit(*process, static_cast<pid_t>(*pid));
        } catch (const SystemFailure& failure) {
            if (!out_of_sight(failure.code())) throw;
        }
    }
}

std::set<std::int64_t> innermost_pids() {
    std::set<std::int64_t> pids;
    each_process([&](const Dir& process, pid_t) {
        const auto file = process.file("status");
        if (!file) return;
        const std::string status = file->contents(status_limit);
        const std::size_t start = status.find("\nNSpid:");
        if (start == std::string::npos) return;
        const std::string_view line = std::string_view(status).substr(0, status.find('\n', start + 1));
        if (const auto pid = whole_number(line.substr(line.rfind('\t')))) pids.insert(*pid);
    });
    return pids;
}

void each_open_file(const FileSink& sink) {
    each_process([&](const Dir& process, pid_t pid) {
        const auto follow = [&](const Dir& folder, const std::string& link) {
            Stat stat;
            const int error = stat_at(folder.fd(), link.c_str(), Links::follow, stat);
            if (error == 0) return sink(stat.id, pid);
            // A file on a server that has gone away is none that we could be sweeping.
            if (out_of_sight(error) || error == ESTALE || error == ENOTCONN) return;
            throw SystemFailure(error, "examine", folder.path_of(link));
        };
        for (const char* link : {"cwd", "exe", "root"}) follow(process, link);
        if (const auto descriptors = process.child("fd")) {
            for (const DirEntry& entry : descriptors->list()) follow(*descriptors, entry.name);
        }
    });
}

#else

std::set<std::int64_t> innermost_pids() { return {}; }

void each_open_file(const FileSink& sink) {
    std::vector<pid_t> pids(static_cast<std::size_t>(std::max(::proc_listallpids(nullptr, 0), 0)) + 256);
    const int count = ::proc_listallpids(pids.data(), static_cast<int>(pids.size() * sizeof(pid_t)));
    if (count <= 0) throw SystemFailure(errno, "list", "the processes");
    pids.resize(static_cast<std::size_t>(count));
    for (const pid_t pid : pids) {
        if (pid == ::getpid()) continue;
        const auto add = [&](const vinfo_stat& stat) { sink({.device = stat.vst_dev, .inode = stat.vst_ino}, pid); };
        proc_vnodepathinfo folders{};
        if (::proc_pidinfo(pid, PROC_PIDVNODEPATHINFO, 0, &folders, sizeof folders) <= 0) continue;
        add(folders.pvi_cdir.vip_vi.vi_stat);
        const int size = std::max(::proc_pidinfo(pid, PROC_PIDLISTFDS, 0, nullptr, 0), 0);
        std::vector<proc_fdinfo> descriptors(static_cast<std::size_t>(size) / sizeof(proc_fdinfo));
        ::proc_pidinfo(pid, PROC_PIDLISTFDS, 0, descriptors.data(), size);
        for (const proc_fdinfo& descriptor : descriptors) {
            vnode_fdinfo file{};
            if (descriptor.proc_fdtype != PROX_FDTYPE_VNODE) continue;
            if (::proc_pidfdinfo(pid, descriptor.proc_fd, PROC_PIDFDVNODEINFO, &file, sizeof file) > 0) {
                add(file.pvi.vi_stat);
            }
        }
    }
}

#endif

} // namespace

std::string host_name() {
    std::array<char, 256> name{};
    if (::gethostname(name.data(), name.size() - 1) != 0) throw SystemFailure(errno, "read", "the host name");
    return name.data();
}

std::string process_name([[maybe_unused]] pid_t pid) {
    try {
        if (const auto file = File::open("/proc/" + std::to_string(pid) + "/comm")) {
            return std::string(trim(file->contents(4096)));
        }
    } catch (const Failure&) { // NOLINT(bugprone-empty-catch): the name only decorates a message
    }
    return "a process";
}

bool LivePids::contains(std::int64_t pid) {
    if (pid > std::numeric_limits<pid_t>::max()) return false;
    if (::kill(static_cast<pid_t>(pid), 0) == 0 || errno != ESRCH) return true;
    try {
        if (!innermost_) innermost_ = innermost_pids();
        return innermost_->contains(pid);
    } catch (const Failure&) {
        return true;
    }
}

OpenFiles OpenFiles::scan() {
    OpenFiles open;
    each_open_file([&](FileId file, pid_t pid) { open.files_.emplace_back(file, pid); });
    std::ranges::sort(open.files_);
    return open;
}

std::optional<pid_t> OpenFiles::holder(FileId file) const {
    const auto found = std::ranges::lower_bound(files_, file, {}, &std::pair<FileId, pid_t>::first);
    if (found == files_.end() || found->first != file) return std::nullopt;
    return found->second;
}

} // namespace awagc::os
