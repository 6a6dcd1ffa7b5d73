#pragma once

#include "base/time.hpp"
#include "daemon/server/endpoint.hpp"

#include <functional>
#include <vector>

namespace awagc::service {
struct Service;
}

namespace awagc::server {

struct Setup {
    std::vector<Endpoint> endpoints;
    /// A private daemon's one client, with which it ends. Such a daemon has no schedule.
    Fd only_client;
    /// Ends the daemon after this long with no client, nothing enrolled and nothing in the undo window.
    std::optional<Duration> idle_limit;
    /// Asked before the schedule starts anything. If it throws a `Failure`, the daemon ends with that.
    std::function<void()> keep_lease;
    /// Called if the daemon must end while a job is stuck, when the process may linger.
    std::function<void()> release_lease = [] {};
    /// Told "READY=1" and "STOPPING=1".
    std::function<void(std::string_view)> notify;
};

/// Serves until `stop`, SIGTERM or SIGINT. The calling thread becomes the socket thread, which never blocks.
/// Throws the `Failure` that ended it, if one did.
void serve(service::Service& service, Setup setup);

} // namespace awagc::server
