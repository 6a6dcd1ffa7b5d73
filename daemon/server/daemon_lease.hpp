#pragma once

#include "daemon/os/stat.hpp"
#include "proto/fd.hpp"
#include "proto/locations.hpp"

namespace awagc::server {

/// Makes this the user's one collector, for as long as it lives.
class DaemonLease {
public:
    /// Throws a `Failure` that names the daemon which has it.
    DaemonLease(const Locations& at, const std::string& schedule_flag);

    /// False once the state folder has been removed, when another daemon could take a lease of the same name.
    [[nodiscard]] bool intact() const;

private:
    std::string path_;
    Fd file_;
    os::FileId id_;
};

} // namespace awagc::server
