#pragma once

#include "base/failure.hpp"
#include "daemon/service/methods/table.hpp"

#include <list>
#include <memory>

namespace awagc::server {

/// What a session needs of the server. Only `post` may be called off the socket thread.
class Host {
public:
    virtual ~Host() = default;

    virtual service::Service& service() = 0;
    [[nodiscard]] virtual const os::Halt& shutdown() const = 0;
    /// Runs `work` on another thread.
    virtual void start_job(std::function<void()> work) = 0;
    /// Runs `step` on the socket thread.
    virtual void post(std::function<void()> step) = 0;
    virtual void stop() = 0;
    virtual void subscriptions_changed() = 0;
};

/// The JSON-RPC side of one connection: lines in, producers out. It belongs to the socket thread.
class Session : public std::enable_shared_from_this<Session> {
public:
    Session(Host& host, int peer_pid) : host_(host), peer_pid_(peer_pid) {}
    virtual ~Session() = default;

    [[nodiscard]] bool subscribed() const { return subscribed_; }

protected:
    void take(std::string_view line);
    /// Answers something that is no request.
    void refuse(const Failure& why);
    void cancel_all();
    /// Requests whose response has yet to be taken from the queue.
    [[nodiscard]] std::size_t open_requests() const { return open_requests_; }

    virtual void enqueue(service::Producer producer) = 0;

private:
    struct Job;

    void dispatch(const Json& id, bool wants_answer, const std::string& method, const Json& params);
    void start(service::Method method, const Json& id, bool wants_answer, const Json& params);
    [[nodiscard]] Json cancel(const Json& params) const;
    /// Ends an open request; an empty line is not sent.
    void answer(std::string line);

    Host& host_;
    int peer_pid_;
    bool subscribed_ = false;
    std::size_t open_requests_ = 0;
    std::list<std::shared_ptr<Job>> jobs_;
};

} // namespace awagc::server
