#pragma once

#include "proto/locations.hpp"

/// The daemon as a user service of systemd or launchd.
namespace awagc::client {

bool service_is_installed(const Locations& at);
/// False if it is not installed, or its manager cannot be reached from here.
bool start_service(const Locations& at);

/// Both say what they did.
void install_service(const Locations& at);
void uninstall_service(const Locations& at);

} // namespace awagc::client
