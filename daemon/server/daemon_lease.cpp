#include "daemon/server/daemon_lease.hpp"

#include "daemon/os/flock.hpp"
#include "proto/failure.hpp"
#include "proto/lease_note.hpp"

#include <fmt/core.h>
#include <unistd.h>

namespace awagc::server {

DaemonLease::DaemonLease(const Locations& at, const std::string& schedule_flag) : path_(at.lease) {
    // A daemon that is ending has closed its socket already, and a client may hold the lock for an instant to test it.
    constexpr std::chrono::milliseconds patience{1200};
    make_private_folder(at.state);
    const auto folder = os::Dir::open(at.state);
    if (!folder) throw SystemFailure(ENOENT, "open", at.state);
    Fd file = os::open_lock_file(*folder, name_of(path_));
    if (!os::lock_within(file.get(), path_, patience, os::Halt())) {
        const auto other = read_lease_note(path_);
        throw Failure(Exit::failed,
                      fmt::format("another awagcd{} is already running and holds {}; `awagc-client stop` ends it",
                                  other ? fmt::format(" (pid {}, socket {})", other->pid, other->socket) : "", path_));
    }
    id_ = os::peek(path_).value_or(os::Stat()).id;
    const std::string program = own_program();
    os::annotate_lock(file.release(), format_lease_note({.pid = ::getpid(),
                                                         .socket = at.socket,
                                                         .config = at.config,
                                                         .program = program,
                                                         .build = build_of(program).value_or(Build()),
                                                         .schedule = schedule_flag}));
}

bool DaemonLease::intact() const {
    const auto now = os::peek(path_);
    return now && now->id == id_;
}

} // namespace awagc::server
