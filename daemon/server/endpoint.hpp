#pragma once

#include "base/environment.hpp"
#include "base/fd.hpp"
#include "daemon/os/stat.hpp"

/// How clients and a service manager reach the daemon.
namespace awagc::server {

/// A listening socket. One that we made is unlinked again at the end.
class Endpoint {
public:
    /// The caller holds the daemon lease, so a socket there that nobody listens on is a killed daemon's.
    explicit Endpoint(std::string path);
    /// The socket that systemd passed, if it did.
    static std::optional<Endpoint> activated(const Environment& environment);

    Endpoint(Endpoint&& other) noexcept = default;
    Endpoint& operator=(Endpoint&& other) noexcept = default;
    Endpoint(const Endpoint&) = delete;
    Endpoint& operator=(const Endpoint&) = delete;
    ~Endpoint();

    [[nodiscard]] int fd() const { return socket_.get(); }
    [[nodiscard]] const std::string& path() const { return path_; }

private:
    Endpoint(Fd socket, std::string path) : socket_(std::move(socket)), path_(std::move(path)) {}

    Fd socket_;
    std::string path_;
    std::optional<os::FileId> made_;
};

/// Sends `state` to `NOTIFY_SOCKET`, if there is one.
void notify_manager(const Environment& environment, std::string_view state);

} // namespace awagc::server
