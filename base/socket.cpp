#include "base/socket.hpp"

#include "base/failure.hpp"
#include "base/paths.hpp"
#include "base/platform.hpp"

#include <array>
#include <cerrno>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

namespace awagc {
namespace {

Fd close_on_exec(int raw) {
    if (raw < 0) throw SystemFailure(errno, "create", "a socket");
    ::fcntl(raw, F_SETFD, FD_CLOEXEC);
    return Fd(raw);
}

/// Calls `bind` or `connect`, and returns its errno.
int at_address(const Fd& socket, const std::string& path, int (*call)(int, const sockaddr*, socklen_t)) {
    sockaddr_un address{};
    address.sun_family = AF_UNIX;
    std::string name = path;
    Fd folder;
    if (name.size() >= sizeof address.sun_path) {
        folder = Fd(::open(parent_of(path).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
        if (!folder) return errno;
        if (const std::string above = short_path_to(folder.get()); !above.empty()) name = join(above, name_of(path));
    }
    if (name.size() >= sizeof address.sun_path) return ENAMETOOLONG;
    name.copy(std::data(address.sun_path), name.size());
    return call(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 ? 0 : errno;
}

} // namespace

Fd connect_to(const std::string& path) {
    Fd socket = close_on_exec(::socket(AF_UNIX, SOCK_STREAM, 0));
    const int error = at_address(socket, path, ::connect);
    if (error == ENOENT || error == ECONNREFUSED) return {};
    if (error != 0) throw SystemFailure(error, "connect to", path);
    return socket;
}

Fd listen_at(const std::string& path) {
    Fd socket = close_on_exec(::socket(AF_UNIX, SOCK_STREAM, 0));
    if (const int error = at_address(socket, path, ::bind)) throw SystemFailure(error, "listen at", path);
    if (::listen(socket.get(), SOMAXCONN) != 0) throw SystemFailure(errno, "listen at", path);
    return socket;
}

std::pair<Fd, Fd> socket_pair() {
    std::array ends{-1, -1};
    ::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data());
    return {close_on_exec(ends[0]), close_on_exec(ends[1])};
}

int try_datagram(const std::string& path) {
    return at_address(close_on_exec(::socket(AF_UNIX, SOCK_DGRAM, 0)), path, ::connect);
}

} // namespace awagc
