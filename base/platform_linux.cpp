#include "base/platform.hpp"

#include "base/failure.hpp"

#include <filesystem>
#include <sys/socket.h>
#include <unistd.h>

namespace awagc {

std::string own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

char** own_environment() { return environ; }

Peer peer_of(int socket) {
    ucred peer{};
    socklen_t size = sizeof peer;
    if (::getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0) return {.uid = peer.uid, .pid = peer.pid};
    throw SystemFailure(errno, "identify", "the other end of the socket");
}

std::string short_path_to(int folder) { return "/proc/self/fd/" + std::to_string(folder); }

short close_descriptors_from(int first, posix_spawn_file_actions_t& actions) {
    ::posix_spawn_file_actions_addclosefrom_np(&actions, first);
    return 0;
}

std::string_view advice_on(int /*error*/) { return {}; }

} // namespace awagc
