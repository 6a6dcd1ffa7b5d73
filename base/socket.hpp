#pragma once

#include "base/fd.hpp"

#include <string>

#include <utility>

/// Unix sockets, at paths of any length where the system allows.
namespace awagc {

/// An empty `Fd` if nothing listens there.
Fd connect_to(const std::string& path);
Fd listen_at(const std::string& path);
std::pair<Fd, Fd> socket_pair();
/// Connects a datagram socket, sends nothing, and returns errno.
int try_datagram(const std::string& path);

} // namespace awagc
