#include "proto/locations.hpp"

#include "base/failure.hpp"
#include "base/paths.hpp"

#include <cerrno>
#include <filesystem>
#include <sys/stat.h>

namespace awagc {
namespace {

/// The XDG specification has a relative path ignored.
std::optional<std::string> folder_variable(const Environment& environment, std::string_view name) {
    auto value = lookup(environment, name);
    return value && value->starts_with('/') ? value : std::nullopt;
}

} // namespace

Locations locate(const Environment& environment, const std::string& socket_flag) {
    const auto home = folder_variable(environment, "HOME");
    if (!home) throw Failure(Exit::usage, "HOME is not set to an absolute path");
    Locations at;
    at.home = *home;
    at.config_home = folder_variable(environment, "XDG_CONFIG_HOME").value_or(join(*home, ".config"));
    at.config = join(at.config_home, "awagc/config.toml");
    at.state = join(folder_variable(environment, "XDG_STATE_HOME").value_or(join(*home, ".local/state")), "awagc");
    at.lease = join(at.state, "daemon.lock");

    const auto runtime = folder_variable(environment, "XDG_RUNTIME_DIR");
    at.spare_socket = join(at.state, "awagc.sock");
    const std::string usual = runtime ? join(*runtime, "awagc/awagc.sock") : at.spare_socket;
    at.socket = socket_flag.empty() ? lookup(environment, "AWAGC_SOCKET").value_or(usual) : socket_flag;
    if (!at.socket.starts_with('/')) at.socket = join(working_directory(), at.socket);
    return at;
}

void make_private_folder(const std::string& path) {
    if (::mkdir(path.c_str(), S_IRWXU) == 0 || errno == EEXIST) return;
    if (errno != ENOENT) throw SystemFailure(errno, "create", path);
    make_private_folder(parent_of(path));
    if (::mkdir(path.c_str(), S_IRWXU) != 0 && errno != EEXIST) throw SystemFailure(errno, "create", path);
}

std::string working_directory() {
    std::error_code error;
    std::string path = std::filesystem::current_path(error);
    if (error) throw Failure(Exit::not_found, "cannot find the working directory: " + error.message());
    return path;
}

} // namespace awagc
