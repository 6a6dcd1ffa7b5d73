#include "daemon/server/endpoint.hpp"

#include "base/failure.hpp"
#include "base/paths.hpp"
#include "base/socket.hpp"
#include "proto/locations.hpp"

#include <cerrno>
#include <cstddef>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

namespace awagc::server {
namespace {

/// Whoever can write to the folder can put another socket in our place.
void secure_folder(const std::string& folder) {
    make_private_folder(folder);
    const auto stat = os::stat_path(folder);
    if (!stat) throw SystemFailure(ENOENT, "open", folder);
    const bool is_ours = stat->owner == ::geteuid();
    if (is_ours && name_of(folder) == "awagc") {
        if (stat->permissions != S_IRWXU && ::chmod(folder.c_str(), S_IRWXU) != 0)
            throw SystemFailure(errno, "chmod", folder);
    } else if (!is_ours || (stat->permissions & (S_IWGRP | S_IWOTH)) != 0) {
        throw Failure(Exit::failed, "the socket's folder " + folder +
                                        (is_ours ? " can be written to by other users" : " belongs to another user") +
                                        "; put the socket in a folder of your own, with mode 0700");
    }
}

} // namespace

Endpoint::Endpoint(std::string path) : path_(std::move(path)) {
    secure_folder(parent_of(path_));
    if (struct stat old{}; ::lstat(path_.c_str(), &old) == 0) {
        if (!S_ISSOCK(old.st_mode))
            throw Failure(Exit::failed, path_ + " exists and is not a socket; name another path");
        if (connect_to(path_)) throw Failure(Exit::failed, "another program is listening at " + path_);
        ::unlink(path_.c_str());
    }
    const mode_t mask = ::umask(S_IXUSR | S_IRWXG | S_IRWXO); // no other thread runs yet
    socket_ = listen_at(path_);
    ::umask(mask);
    made_ = os::peek(path_).value_or(os::Stat()).id;
}

Endpoint::~Endpoint() {
    const auto now = socket_ && made_ ? os::peek(path_) : std::nullopt;
    if (now && now->id == made_) ::unlink(path_.c_str());
}

std::optional<Endpoint> Endpoint::activated(const Environment& environment) {
    constexpr int first_passed = 3;
    if (lookup(environment, "LISTEN_PID") != std::to_string(::getpid())) return std::nullopt;
    sockaddr_un address{};
    socklen_t size = sizeof address - 1;
    if (lookup(environment, "LISTEN_FDS") != "1" ||
        ::getsockname(first_passed, reinterpret_cast<sockaddr*>(&address), &size) != 0 ||
        address.sun_family != AF_UNIX) {
        throw Failure(Exit::failed, "socket activation must pass one Unix stream socket");
    }
    ::fcntl(first_passed, F_SETFD, FD_CLOEXEC);
    return Endpoint(Fd(first_passed), std::data(address.sun_path));
}

void notify_manager(const Environment& environment, std::string_view state) {
    const auto name = lookup(environment, "NOTIFY_SOCKET");
    sockaddr_un address{};
    address.sun_family = AF_UNIX;
    if (!name || name->size() > sizeof address.sun_path) return;
    name->copy(std::data(address.sun_path), name->size());
    if (name->starts_with('@')) address.sun_path[0] = '\0';
    const Fd socket(::socket(AF_UNIX, SOCK_DGRAM, 0));
    ::sendto(socket.get(), state.data(), state.size(), MSG_DONTWAIT, reinterpret_cast<const sockaddr*>(&address),
             static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + name->size()));
}

} // namespace awagc::server
