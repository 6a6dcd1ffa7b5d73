#include "daemon/server/server.hpp"

#include "base/codec.hpp"
#include "base/platform.hpp"
#include "base/text.hpp"
#include "daemon/os/platform.hpp"
#include "daemon/server/connection.hpp"
#include "daemon/service/schedule/scheduler.hpp"
#include "daemon/service/service.hpp"
#include "proto/rpc.hpp"

#include <asio/post.hpp>
#include <asio/signal_set.hpp>
#include <asio/steady_timer.hpp>
#include <spdlog/spdlog.h>

namespace awagc::server {
namespace {

using namespace std::chrono_literals;
using Protocol = asio::local::stream_protocol;

constexpr std::size_t client_limit = 512;
/// Further jobs queue. Most of these would be waiting for a target's lock.
constexpr std::size_t job_thread_limit = 256;
/// Past this the daemon ends as if killed, which is as consistent. A dead network mount can hold a job for ever.
constexpr auto stop_limit = 800ms;

class Server final : public Host {
public:
    Server(service::Service& service, Setup setup) : service_(service), setup_(std::move(setup)) {}

    void run() {
        service_.monitor.tells = !setup_.only_client;
        service_.monitor.has_subscribers = [this] { return has_subscribers_.load(); };
        service_.monitor.publish = [this](const proto::Event& event) {
            post([this, line = rpc::notification("event", encode(event))] { broadcast(line); });
        };
        for (const Endpoint& endpoint : setup_.endpoints) {
            accept(acceptors_.emplace_back(io_, Protocol(), ::fcntl(endpoint.fd(), F_DUPFD_CLOEXEC, 0)));
        }
        if (setup_.only_client) {
            admit({io_, Protocol(), setup_.only_client.release()});
        } else {
            scheduler_.emplace(service_, shutdown_, [this] { return keeps_lease(); });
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
        if (failure_) throw Failure(*failure_);
        if (scheduler_) keep_state();
    }

    service::Service& service() override { return service_; }
    [[nodiscard]] const os::Halt& shutdown() const override { return shutdown_; }
    void post(std::function<void()> step) override { asio::post(io_, std::move(step)); }

    void start_job(std::function<void()> work) override {
        ++jobs_;
        workers_.start([this, work = std::move(work)] {
            work();
            post([this] {
                --jobs_;
                became_quiet();
            });
        });
    }

    void subscriptions_changed() override {
        has_subscribers_ = std::ranges::any_of(connections_, &Connection::subscribed);
    }

    void stop() override {
        if (stopping()) return;
        spdlog::info("stopping");
        setup_.notify("STOPPING=1");
        shutdown_.request(os::Cause::shutdown);
        if (scheduler_) scheduler_->wake();
        for (auto& acceptor : acceptors_) acceptor.close();
        setup_.endpoints.clear();
        std::thread([release = setup_.release_lease, exit = failure_ ? failure_->exit() : Exit::ok] {
            std::this_thread::sleep_for(stop_limit);
            release();
            std::_Exit(static_cast<int>(exit));
        }).detach();
        post([this] {
            for (const auto& connection : std::list(connections_)) connection->wind_down();
            became_quiet();
        });
    }

private:
    [[nodiscard]] bool stopping() const { return shutdown_.cause() != os::Cause::none; }

    bool keeps_lease() {
        try {
            setup_.keep_lease();
            return true;
        } catch (const Failure& failure) {
            spdlog::error("{}", inert(failure.what()));
            post([this, failure] {
                if (!stopping()) failure_ = failure;
                stop();
            });
            return false;
        }
    }

    /// Otherwise a file that was deleted a moment ago would take the enrolments with it.
    void keep_state() {
        try {
            service_.database.keep();
        } catch (const Failure& failure) {
            spdlog::warn("{}", inert(failure.what()));
        }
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
                subscriptions_changed();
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

    /// Called whenever a job or a connection ends.
    void became_quiet() {
        if (jobs_ > 0) return;
        if (stopping() && connections_.empty()) return io_.stop();
        trim_timer_.expires_after(250ms);
        trim_timer_.async_wait([this](asio::error_code cancelled) {
            if (!cancelled && jobs_ == 0) os::release_free_memory();
        });
        if (!setup_.idle_limit) return;
        idle_timer_.expires_after(*setup_.idle_limit);
        idle_timer_.async_wait([this](asio::error_code cancelled) {
            if (cancelled || jobs_ > 0 || !connections_.empty() || !service_.enrolments.empty()) return;
            service_.waiting.empty() ? stop() : became_quiet();
        });
    }

    void await_signal() {
        signals_.async_wait([this](asio::error_code, int number) {
            number == SIGHUP ? start_job([this] { service_.config.refresh(); }) : stop();
            await_signal();
        });
    }

    service::Service& service_;
    Setup setup_;
    asio::io_context io_{1};
    asio::signal_set signals_{io_, SIGTERM, SIGINT, SIGHUP};
    asio::steady_timer trim_timer_{io_};
    asio::steady_timer idle_timer_{io_};
    std::list<Protocol::acceptor> acceptors_;
    std::list<std::shared_ptr<Connection>> connections_;
    std::atomic<bool> has_subscribers_ = false;
    std::size_t jobs_ = 0;
    std::optional<Failure> failure_;
    os::Halt shutdown_;
    std::optional<service::Scheduler> scheduler_;
    os::Workers workers_{job_thread_limit};
};

} // namespace

void serve(service::Service& service, Setup setup) { Server(service, std::move(setup)).run(); }

} // namespace awagc::server
