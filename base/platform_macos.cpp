#include "base/platform.hpp"

#include "base/failure.hpp"

#include <array>
#include <climits>
#include <crt_externs.h>
#include <filesystem>
#include <mach-o/dyld.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

namespace awagc {

std::string own_program() {
    std::array<char, PATH_MAX> path{};
    std::uint32_t size = path.size();
    _NSGetExecutablePath(path.data(), &size);
    return std::filesystem::canonical(path.data());
}

char** own_environment() { return *_NSGetEnviron(); }

Peer peer_of(int socket) {
    Peer peer{};
    gid_t group = 0;
    socklen_t size = sizeof peer.pid;
    ::getsockopt(socket, SOL_LOCAL, LOCAL_PEERPID, &peer.pid, &size);
    if (::getpeereid(socket, &peer.uid, &group) == 0) return peer;
    throw SystemFailure(errno, "identify", "the other end of the socket");
}

std::string short_path_to(int /*folder*/) { return {}; }

short close_descriptors_from(int /*first*/, posix_spawn_file_actions_t& /*actions*/) {
    return POSIX_SPAWN_CLOEXEC_DEFAULT;
}

/// The privacy settings answer EPERM, as for ~/Documents, ~/Desktop and ~/Downloads; file modes answer EACCES.
std::string_view advice_on(int error) {
    return error == EPERM ? "; it cannot be examined until awagcd has Full Disk Access, under Privacy & Security in "
                            "System Settings"
                          : "";
}

} // namespace awagc
