#pragma once

#include "client/link.hpp"
#include "proto/locations.hpp"

/// Finding, starting and stopping the daemon.
namespace awagc::client {

/// The `awagcd` beside this program.
std::string daemon_program();

/// Nothing if none is running. One whose program has been upgraded is replaced first.
std::optional<Link> running_daemon(const Locations& at);
/// The same, but starts one if need be.
Link any_daemon(const Locations& at);
/// One that ends with this program, and stores nothing.
Link private_daemon();
/// Throws if the caller has a config that the running daemon does not read, and whose limits it would ignore.
void check_config_is_shared(const Locations& at);
/// Returns once it has gone; false if none was running.
bool stop_daemon(const Locations& at);

} // namespace awagc::client
