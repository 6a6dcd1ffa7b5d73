#include "base/failure.hpp"
#include "base/text.hpp"
#include "daemon/os/platform.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <libproc.h>
#include <sys/sysctl.h>
#include <unistd.h>

namespace awagc::os {
namespace {

FileId id_of(const vnode_info& file) { return {.device = file.vi_stat.vst_dev, .inode = file.vi_stat.vst_ino}; }

void list_descriptors(pid_t pid, UseSink& sink) {
    const int size = std::max(::proc_pidinfo(pid, PROC_PIDLISTFDS, 0, nullptr, 0), 0);
    std::vector<proc_fdinfo> descriptors(static_cast<std::size_t>(size) / sizeof(proc_fdinfo));
    ::proc_pidinfo(pid, PROC_PIDLISTFDS, 0, descriptors.data(), size);
    for (const proc_fdinfo& descriptor : descriptors) {
        vnode_fdinfo file{};
        if (descriptor.proc_fdtype != PROX_FDTYPE_VNODE) continue;
        if (::proc_pidfdinfo(pid, descriptor.proc_fd, PROC_PIDFDVNODEINFO, &file, sizeof file) > 0) {
            sink.file(pid, id_of(file.pvi));
        }
    }
}

/// The running program is among them.
void list_mappings(pid_t pid, UseSink& sink) {
    proc_regionwithpathinfo region{};
    for (std::uint64_t address = 0; ::proc_pidinfo(pid, PROC_PIDREGIONPATHINFO, address, &region, sizeof region) > 0;) {
        if (region.prp_vip.vip_vi.vi_stat.vst_ino != 0) sink.file(pid, id_of(region.prp_vip.vip_vi));
        const std::uint64_t end = region.prp_prinfo.pri_address + region.prp_prinfo.pri_size;
        if (end <= address) return;
        address = end;
    }
}

/// The kernel gives the count of arguments, the program's path, the arguments and then the environment.
std::vector<std::string> command_line_of(pid_t pid) {
    std::array<int, 3> name{CTL_KERN, KERN_PROCARGS2, pid};
    std::size_t size = 0;
    if (::sysctl(name.data(), name.size(), nullptr, &size, nullptr, 0) != 0) return {};
    std::string text(size, '\0');
    int count = 0;
    if (::sysctl(name.data(), name.size(), text.data(), &size, nullptr, 0) != 0 || size < sizeof count) return {};
    std::memcpy(&count, text.data(), sizeof count);
    auto words = split(std::string_view(text).substr(sizeof count, size - sizeof count), '\0');
    words.resize(std::min(words.size(), static_cast<std::size_t>(count) + 1));
    return words;
}

} // namespace

void list_uses(UseSink& sink) {
    std::vector<pid_t> pids(static_cast<std::size_t>(std::max(::proc_listallpids(nullptr, 0), 0)) + 256);
    const int count = ::proc_listallpids(pids.data(), static_cast<int>(pids.size() * sizeof(pid_t)));
    if (count <= 0) throw SystemFailure(errno, "list", "the processes");
    pids.resize(static_cast<std::size_t>(count));
    for (const pid_t pid : pids) {
        proc_vnodepathinfo folders{};
        if (pid == ::getpid() || ::proc_pidinfo(pid, PROC_PIDVNODEPATHINFO, 0, &folders, sizeof folders) <= 0) continue;
        sink.file(pid, id_of(folders.pvi_cdir.vip_vi));
        sink.command_line(pid, std::data(folders.pvi_cdir.vip_path), command_line_of(pid));
        list_descriptors(pid, sink);
        list_mappings(pid, sink);
    }
}

std::string process_name(pid_t pid) {
    std::array<char, 256> name{};
    return ::proc_name(pid, name.data(), name.size()) > 0 ? name.data() : "a process";
}

bool is_kernel_thread(pid_t /*pid*/) { return false; }

std::set<std::int64_t> innermost_pids() { return {}; }

bool sees_all_processes() { return true; }

} // namespace awagc::os
