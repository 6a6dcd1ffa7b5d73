#pragma once

#include "daemon/server/endpoint.hpp"
#include "proto/time.hpp"

#include <functional>
#include <vector>

namespace awagc::service {
struct Context;
}

namespace awagc::server {

struct Setup {
    std::vector<Endpoint> endpoints;
    /// A private daemon's one client, with which it ends. Such a daemon has no schedule.
    Fd only_client;
    /// Ends the daemon after this long with no client and nothing enrolled.
    std::optional<Duration> idle_limit;
    /// The daemon ends if this is false before a scheduled run.
    std::function<bool()> holds_lease;
    /// Told "READY=1" and "STOPPING=1".
    std::function<void(std::string_view)> notify;
};

/// Serves until `stop`, SIGTERM or SIGINT. The calling thread becomes the socket thread, which never blocks.
void serve(service::Context& context, Setup setup);

} // namespace awagc::server
