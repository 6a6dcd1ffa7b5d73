#include "daemon/server/connection.hpp"

#include <asio/write.hpp>

namespace awagc::server {
namespace {

/// A real request is under 2 KB, and the longest path 4 KB.
constexpr std::size_t request_size_limit = 256 << 10;
/// Further requests wait in the socket.
constexpr std::size_t open_request_limit = 16;
/// A subscriber that is this far behind is dropped: reconnecting gives it the current state.
constexpr std::size_t event_backlog_limit = 1 << 20;
constexpr std::size_t write_size = 32 << 10;
constexpr std::chrono::milliseconds hang_up_period{50};

} // namespace

Connection::Connection(Host& host, Socket socket, int peer_pid, std::function<void(Connection&)> closed)
    : Session(host, peer_pid), socket_(std::move(socket)), hang_up_timer_(socket_.get_executor()),
      closed_(std::move(closed)) {}

void Connection::turn_away(const Failure& why) {
    winding_down_ = true;
    input_.clear();
    refuse(why);
}

void Connection::wind_down() {
    winding_down_ = true;
    advance();
}

void Connection::send_event(const std::string& line) {
    event_bytes_ += line.size();
    if (event_bytes_ > event_backlog_limit) return close();
    enqueue([this, line](std::string& out) {
        out += line;
        event_bytes_ -= line.size();
        return false;
    });
}

void Connection::enqueue(service::Producer producer) {
    if (!socket_.is_open()) return;
    queue_.push_back(std::move(producer));
    advance();
}

void Connection::close() {
    if (!socket_.is_open()) return;
    const auto alive = self();
    cancel_all();
    queue_.clear();
    asio::error_code ignored;
    socket_.close(ignored); // NOLINT(bugprone-unused-return-value)
    hang_up_timer_.cancel();
    closed_(*this);
}

void Connection::advance() {
    if (!socket_.is_open() || std::exchange(advancing_, true)) return;
    for (bool again = true; again && socket_.is_open();) {
        take_lines();
        again = !writing_ && !queue_.empty();
        if (again) write();
    }
    advancing_ = false;
    if (!socket_.is_open()) return;

    const bool takes_more = !input_ended_ && !winding_down_;
    if (!takes_more && open_requests() == 0 && !writing_ && (winding_down_ || !subscribed())) return close();
    if (takes_more && open_requests() < open_request_limit) return read();
    watch_for_hang_up();
}

void Connection::take_lines() {
    std::size_t taken = 0;
    while (!winding_down_ && open_requests() < open_request_limit) {
        const std::size_t end = input_.find('\n', taken);
        if (std::min(end, input_.size()) - taken > request_size_limit) {
            return turn_away({Exit::usage, "a request is longer than the limit of 256 KiB"});
        }
        if (end == std::string::npos) break;
        take(std::string_view(input_).substr(taken, end - taken));
        taken = end + 1;
    }
    input_.erase(0, taken);
}

void Connection::read() {
    if (std::exchange(reading_, true)) return;
    socket_.async_read_some(asio::buffer(chunk_), [this, alive = self()](asio::error_code error, std::size_t count) {
        reading_ = false;
        if (error && error != asio::error::eof) return close();
        input_.append(chunk_.data(), count);
        if (error) {
            input_ended_ = true;
            input_ += '\n';
            if (has_gone()) return close();
        }
        advance();
    });
}

void Connection::write() {
    while (!queue_.empty() && output_.size() < write_size) {
        if (!queue_.front()(output_)) queue_.pop_front();
    }
    if (output_.empty()) return;
    writing_ = true;
    asio::async_write(socket_, asio::buffer(output_), [this, alive = self()](asio::error_code error, std::size_t) {
        writing_ = false;
        output_.clear();
        if (queue_.empty()) output_.shrink_to_fit();
        error ? close() : advance();
    });
}

/// The end of its input only means that a client has no more to ask, and no event tells on every system when it has
/// gone. Sending nothing does: that fails once the other end is closed.
bool Connection::has_gone() {
    return ::send(socket_.native_handle(), "", 0, MSG_DONTWAIT) < 0 && (errno == EPIPE || errno == ENOTCONN);
}

void Connection::watch_for_hang_up() {
    if (std::exchange(watching_, true)) return;
    hang_up_timer_.expires_after(hang_up_period);
    hang_up_timer_.async_wait([this, alive = self()](asio::error_code) {
        watching_ = false;
        if (socket_.is_open()) has_gone() ? close() : advance();
    });
}

} // namespace awagc::server
