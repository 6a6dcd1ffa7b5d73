#pragma once

#include "base/environment.hpp"

#include <string>

namespace awagc {

/// Where awagc keeps its own files.
struct Locations {
    std::string home;
    std::string config_home;
    std::string config; ///< config.toml
    std::string state;  ///< The folder of the daemon lease, the log and the database.
    std::string lease;
    std::string socket;
    /// In the state folder. The daemon listens here too, since a logout empties `XDG_RUNTIME_DIR`.
    std::string spare_socket;
};

/// `socket_flag` is the value of `--socket`, or empty.
Locations locate(const Environment& environment, const std::string& socket_flag);

/// Makes the folder, and any parents that it lacks, for this user alone.
void make_private_folder(const std::string& path);

std::string working_directory();

} // namespace awagc
