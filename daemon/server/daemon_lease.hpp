#pragma once

#include "daemon/os/stat.hpp"
#include "proto/lease_note.hpp"
#include "proto/locations.hpp"

#include <atomic>

namespace awagc::server {

/// Makes this the user's one collector, until the process ends: that is how a client knows that it has.
class DaemonLease {
public:
    /// Throws a `Failure` that names the daemon which has it.
    DaemonLease(const Locations& at, const std::string& schedule_flag);

    /// Takes the lease again if its file has been removed. Throws a `Failure` if another daemon was quicker, or if
    /// the whole state folder has gone.
    void keep();
    /// For a process that is ending, but that a stuck system call may keep from going.
    void release() const;

private:
    void take();

    std::string path_;
    LeaseNote note_;
    os::FileId id_;
    std::atomic<int> fd_ = -1;
};

} // namespace awagc::server
