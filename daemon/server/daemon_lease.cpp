#include "daemon/server/daemon_lease.hpp"

#include "base/platform.hpp"
#include "daemon/os/flock.hpp"

#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

namespace awagc::server {

DaemonLease::DaemonLease(const Locations& at, const std::string& schedule_flag)
    : path_(at.lease), note_{::getpid(), at.socket, at.config, own_program(), {}, schedule_flag} {
    note_.build = build_of(note_.program).value_or(Build());
    make_private_folder(at.state);
    take();
}

void DaemonLease::take() {
    // A daemon that is ending has closed its socket already, and a client may hold the lock for an instant to test it.
    constexpr std::chrono::milliseconds patience{1200};
    const auto folder = os::Dir::open(parent_of(path_));
    if (!folder) throw Failure(Exit::failed, "the state folder " + parent_of(path_) + " has been removed");
    Fd file = os::open_lock_file(*folder, name_of(path_));
    if (!os::lock_within(file.get(), path_, patience, os::Halt())) {
        const auto other = read_lease_note(path_);
        throw Failure(Exit::failed,
                      fmt::format("another awagcd{} is already running and holds {}; `awagc-client stop` ends it",
                                  other ? fmt::format(" (pid {}, socket {})", other->pid, other->socket) : "", path_));
    }
    id_ = os::peek(path_).value_or(os::Stat()).id;
    os::annotate_lock(file.get(), format_lease_note(note_));
    const Fd replaced(fd_.exchange(file.release()));
}

void DaemonLease::keep() {
    if (const auto now = os::peek(path_); !now || now->id != id_) take();
}

void DaemonLease::release() const { ::flock(fd_, LOCK_UN); }

} // namespace awagc::server
