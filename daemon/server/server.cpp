#include "daemon/server/server.hpp"

#include "daemon/os/heap.hpp"
#include "daemon/server/connection.hpp"
#include "daemon/service/scheduler.hpp"
#include "proto/socket.hpp"

#include <asio/post.hpp>
#include <asio/signal_set.hpp>
#include <asio/steady_timer.hpp>
#include <future>
#include <spdlog/spdlog.h>

namespace awagc::server {
namespace {

using namespace std::chrono_literals;
using Protocol = asio::local::stream_protocol;

constexpr std::size_t client_limit = 512;
/// Further jobs queue. Most of these would be waiting for a target's turn.
constexpr std::size_t job_thread_limit = 256;
/// Past this the daemon ends as if killed, which is as consistent. A dead network mount can hold a job for ever.
constexpr auto stop_limit = 800ms;

class Server final : public Host {
public:
    Server(service::Context& context, Setup setup) : context_(context), setup_(std::move(setup)) {}

    void run() {
        context_.publish = [this](std::string line) { post([this, line = std::move(line)] { broadcast(line); }); };
        for (const Endpoint& endpoint : setup_.endpoints) {
            accept(acceptors_.emplace_back(io_, Protocol(), ::fcntl(endpoint.fd(), F_DUPFD_CLOEXEC, 0)));
        }
        if (setup_.only_client) {
            admit({io_, Protocol(), setup_.only_client.release()});
        } else {
            scheduler_.emplace(context_, shutdown_, [this] { return keeps_lease(); });
        }
        await_signal();
        became_quiet();
        setup_.notify("READY=1");
        try {
            io_.run();
        } catch (const std::exception& problem) {
            spdlog::critical("{}", problem.what());
            std::_Exit(1); // unwinding would wait for jobs that nobody can stop any more
        }
    }

    service::Context& context() override { return context_; }
    [[nodiscard]] const os::Halt& shutdown() const override { return shutdown_; }
    void post(std::function<void()> step) override { asio::post(io_, std::move(step)); }

    void start_job(std::function<void()> work) override {
        if (threads_.size() == job_thread_limit) return waiting_.push_back(std::move(work));
        const auto slot = threads_.emplace(threads_.end());
        try {
            *slot = std::thread([this, slot, work] {
                work();
                post([this, slot] { job_ended(slot); });
            });
        } catch (const std::system_error&) { // at the limit of threads, a late answer is better than none
            threads_.erase(slot);
            threads_.empty() ? work() : waiting_.push_back(std::move(work));
        }
    }

    void stop() override {
        if (stopping()) return;
        spdlog::info("stopping");
        setup_.notify("STOPPING=1");
        shutdown_.request(os::Cause::shutdown);
        context_.reschedule();
        for (auto& acceptor : acceptors_) acceptor.close();
        setup_.endpoints.clear();
        std::thread([] {
            std::this_thread::sleep_for(stop_limit);
            std::_Exit(0);
        }).detach();
        post([this] {
            for (const auto& connection : std::list(connections_)) connection->wind_down();
            became_quiet();
        });
    }

private:
    [[nodiscard]] bool stopping() const { return shutdown_.cause() != os::Cause::none; }

    bool keeps_lease() {
        if (setup_.holds_lease()) return true;
        post([this] { stop(); });
        return false;
    }

    void accept(Protocol::acceptor& acceptor) {
        acceptor.async_accept([this, &acceptor](asio::error_code error, Connection::Socket socket) {
            if (stopping()) return;
            if (!error) {
                admit(std::move(socket));
                return accept(acceptor);
            }
            // Out of descriptors, most likely; trying again at once would spin.
            const auto pause = std::make_shared<asio::steady_timer>(io_, 50ms);
            pause->async_wait([this, &acceptor, pause](asio::error_code) { accept(acceptor); });
        });
    }

    void admit(Connection::Socket socket) {
        Peer peer{};
        try {
            peer = peer_of(socket.native_handle());
        } catch (const Failure&) {
            return;
        }
        const auto connection = connections_.emplace_back(
            std::make_shared<Connection>(*this, std::move(socket), peer.pid, [this](Connection& closed) {
                connections_.remove_if([&](const auto& other) { return other.get() == &closed; });
                if (!scheduler_) stop();
                became_quiet();
            }));
        if (peer.uid != ::geteuid()) {
            spdlog::warn("refused uid {}", peer.uid);
            connection->turn_away({Exit::failed, "this daemon serves another user"});
        } else if (connections_.size() > client_limit) {
            connection->turn_away({Exit::failed, "the daemon has its limit of 512 clients; try again"});
        } else {
            connection->begin();
        }
    }

    void broadcast(const std::string& line) {
        for (const auto& connection : std::list(connections_)) {
            if (connection->subscribed()) connection->send_event(line);
        }
    }

    void job_ended(std::list<std::thread>::iterator slot) {
        slot->join();
        threads_.erase(slot);
        for (auto& work : std::exchange(waiting_, {})) start_job(std::move(work));
        became_quiet();
    }

    /// Called whenever a job or a connection ends.
    void became_quiet() {
        if (!threads_.empty()) return;
        if (stopping() && connections_.empty()) return io_.stop();
        trim_timer_.expires_after(250ms);
        trim_timer_.async_wait([this](asio::error_code cancelled) {
            if (!cancelled && threads_.empty()) os::release_free_memory();
        });
        if (!setup_.idle_limit) return;
        idle_timer_.expires_after(*setup_.idle_limit);
        idle_timer_.async_wait([this](asio::error_code cancelled) {
            if (!cancelled && threads_.empty() && connections_.empty() && context_.roster.empty()) stop();
        });
    }

    void await_signal() {
        signals_.async_wait([this](asio::error_code, int number) {
            number == SIGHUP ? start_job([this] { context_.config.refresh(); }) : stop();
            await_signal();
        });
    }

    service::Context& context_;
    Setup setup_;
    asio::io_context io_{1};
    asio::signal_set signals_{io_, SIGTERM, SIGINT, SIGHUP};
    asio::steady_timer trim_timer_{io_};
    asio::steady_timer idle_timer_{io_};
    std::list<Protocol::acceptor> acceptors_;
    std::list<std::shared_ptr<Connection>> connections_;
    std::list<std::thread> threads_;
    std::deque<std::function<void()>> waiting_;
    os::Halt shutdown_;
    std::optional<service::Scheduler> scheduler_;
};

} // namespace

void serve(service::Context& context, Setup setup) { Server(context, std::move(setup)).run(); }

} // namespace awagc::server
