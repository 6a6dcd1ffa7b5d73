#pragma once

#include "daemon/os/stat.hpp"
#include "proto/locations.hpp"

namespace awagc::server {

/// Makes this the user's one collector, until the process ends: that is how a client knows that it has.
class DaemonLease {
public:
    /// Throws a `Failure` that names the daemon which has it.
    DaemonLease(const Locations& at, const std::string& schedule_flag);

    /// False once the state folder has been removed, when another daemon could take a lease of the same name.
    [[nodiscard]] bool intact() const;

private:
    std::string path_;
    os::FileId id_;
};

} // namespace awagc::server
