#pragma once

#include "proto/locations.hpp"

/// The daemon as a user service of systemd or launchd.
namespace awagc::client {

bool service_is_installed(const Locations& at);
/// False if it is not installed, or its manager cannot be reached from here.
bool start_service(const Locations& at);
/// Keeps the manager from starting the daemon again, until `start_service`.
void stop_service(const Locations& at);

/// Both say what they did. `typed` is this program's name as it was run.
void install_service(const Locations& at, const std::string& typed);
void uninstall_service(const Locations& at);

} // namespace awagc::client
