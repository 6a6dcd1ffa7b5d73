#pragma once

#include "base/failure.hpp"
#include "proto/locations.hpp"

#include <vector>

/// The system's service manager. `systemd.cpp` and `launchd.cpp` each provide these functions.
namespace awagc::client {

using Argv = std::vector<std::string>;

struct Manager {
    /// Path and text.
    std::vector<std::pair<std::string, std::string>> files;
    std::vector<Argv> enable;
    /// Run before the files are removed, and after.
    Argv disable;
    std::vector<Argv> forget;
};

/// Asks the manager where its files go. Throws a `Failure` if there is none here.
Manager manager_for(const Locations& at, const std::string& program);

/// Files of which one exists when the service is installed. Asks no manager.
std::vector<std::string> signs_of_service(const Locations& at);
Argv start_command();
/// What keeps the manager from starting the daemon again by itself. Empty if a clean exit is enough.
Argv stop_command();

// For those two files.

/// Runs one of the manager's commands, and returns its output. Throws a `Failure` that says what went wrong.
std::string ask_manager(const Argv& command);
/// The manager's environment is not the user's, so the service is told where its files are.
Environment places_of(const Locations& at);

} // namespace awagc::client
