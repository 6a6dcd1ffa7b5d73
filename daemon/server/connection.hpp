#pragma once

#include "base/fd.hpp"
#include "daemon/server/session.hpp"

#include <asio/local/stream_protocol.hpp>
#include <asio/steady_timer.hpp>
#include <deque>

namespace awagc::server {

/// The bytes of one client. What it can make the daemon hold is bounded, whether or not it reads.
class Connection final : public Session {
public:
    using Socket = asio::local::stream_protocol::socket;

    /// `closed` is called once, when it has ended.
    Connection(Host& host, Socket socket, int peer_pid, std::function<void(Connection&)> closed);

    void begin() { advance(); }
    /// Says why, and closes.
    void turn_away(const Failure& why);
    void send_event(const std::string& line);
    /// Takes no more requests, and closes once the open ones are answered.
    void wind_down();
    void close();

protected:
    void enqueue(service::Producer producer) override;

private:
    /// Does whatever can be done now.
    void advance();
    void take_lines();
    void read();
    void write();
    bool has_gone();
    void watch_for_hang_up();
    std::shared_ptr<Connection> self() { return std::static_pointer_cast<Connection>(shared_from_this()); }

    Socket socket_;
    asio::steady_timer hang_up_timer_;
    std::function<void(Connection&)> closed_;
    std::array<char, 8192> chunk_{};
    std::string input_;
    std::deque<service::Producer> queue_;
    std::string output_;
    std::size_t event_bytes_ = 0;
    bool reading_ = false;
    bool writing_ = false;
    bool advancing_ = false;
    bool watching_ = false;
    bool input_ended_ = false;
    bool winding_down_ = false;
};

} // namespace awagc::server
