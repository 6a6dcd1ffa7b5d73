#include "client/link.hpp"

#include "base/json.hpp"
#include "proto/batch.hpp"
#include "proto/rpc.hpp"

#include <atomic>
#include <csignal>
#include <sys/socket.h>
#include <unistd.h>

namespace awagc::client {
namespace {

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): shared with the signal handler
std::atomic<int> busy_socket = -1;
std::atomic<bool> was_interrupted = false;
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

/// A second Ctrl-C does not wait for the daemon, which cancels the jobs of a client that has gone.
void on_interrupt(int /*signal*/) {
    constexpr std::string_view cancel = "{\"jsonrpc\":\"2.0\",\"method\":\"cancel\"}\n";
    if (was_interrupted.exchange(true) || busy_socket < 0) ::_exit(static_cast<int>(Exit::interrupted));
    ::send(busy_socket, cancel.data(), cancel.size(), MSG_NOSIGNAL);
}

} // namespace

Link::Link(Fd socket, std::string path) : socket_(std::move(socket)), path_(std::move(path)) {
    std::ignore = std::signal(SIGINT, on_interrupt);
}

bool Link::interrupted() { return was_interrupted; }

Json Link::call(std::string_view method, const Json& params, const Hear& hear) {
    const std::string request = rpc::request(++last_id_, method, params);
    // If this fails, reading tells why: the daemon may have sent a refusal and closed.
    ::send(socket_.get(), request.data(), request.size(), MSG_NOSIGNAL);
    busy_socket = socket_.get();
    auto response = next_response(hear);
    busy_socket = -1;
    if (!response) throw DaemonLost();
    if (!response->contains("error")) return std::move(response->at("result"));
    throw rpc::failure_in(response->at("error"));
}

void Link::listen(const Hear& hear) {
    while (next_response(hear)) {
    }
}

std::optional<Json> Link::next_response(const Hear& hear) {
    while (const auto line = next_line()) {
        const auto batch = proto::as_batch(*line);
        Json message = parse_json(batch ? batch->envelope : *line);
        if (!message.contains("method")) return message;
        if (hear) hear(message.at("method").get<std::string>(), message.at("params"), batch ? batch->items : "");
    }
    return std::nullopt;
}

std::optional<std::string_view> Link::next_line() {
    for (std::size_t searched = taken_;;) {
        if (const std::size_t end = buffer_.find('\n', searched); end != std::string::npos) {
            const std::size_t start = std::exchange(taken_, end + 1);
            return std::string_view(buffer_).substr(start, end - start);
        }
        buffer_.erase(0, std::exchange(taken_, 0));
        searched = buffer_.size();
        std::array<char, 64 << 10> chunk; // NOLINT(cppcoreguidelines-pro-type-member-init): most is never touched
        const ssize_t count = ::read(socket_.get(), chunk.data(), chunk.size());
        if (count == 0 || (count < 0 && errno != EINTR)) return std::nullopt;
        if (count > 0) buffer_.append(chunk.data(), static_cast<std::size_t>(count));
    }
}

} // namespace awagc::client
