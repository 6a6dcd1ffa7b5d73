#pragma once

#include "proto/fd.hpp"

#include <string>
#include <sys/types.h>
#include <utility>

/// Unix stream sockets, at paths of any length.
namespace awagc {

/// An empty `Fd` if nothing listens there.
Fd connect_to(const std::string& path);
Fd listen_at(const std::string& path);
std::pair<Fd, Fd> socket_pair();

struct Peer {
    uid_t uid;
    pid_t pid;
};
Peer peer_of(int socket);

} // namespace awagc
