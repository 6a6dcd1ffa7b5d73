#include "daemon/server/session.hpp"

#include "base/json.hpp"
#include "base/text.hpp"
#include "daemon/service/methods/table.hpp"
#include "proto/rpc.hpp"

namespace awagc::server {
namespace {

using rpc::Code;

std::string bad_request(const Json& id, Code code, std::string_view message) {
    return rpc::error(id, code, {Exit::usage, std::string(message)});
}

std::string failed(const Json& id, const std::exception& problem) {
    const Failure failure = os::as_failure(problem);
    return rpc::error(id, failure.exit() == Exit::usage ? Code::invalid_params : Code::job_failed, failure);
}

/// Every notification repeats the id.
bool is_id(const Json& id) {
    constexpr std::size_t length_limit = 256;
    return id.is_null() || id.is_number() ||
           (id.is_string() && id.get_ref<const std::string&>().size() <= length_limit);
}

} // namespace

struct Session::Job {
    Job(Json request_id, Json request_params, const os::Halt& shutdown)
        : id(std::move(request_id)), params(std::move(request_params)), halt(&shutdown) {}

    Json id;
    Json params;
    os::Halt halt;
};

void Session::take(std::string_view line) {
    if (trim(line).empty()) return;
    ++open_requests_;
    Json request;
    try {
        request = parse_json(line);
    } catch (const Failure& failure) {
        return answer(bad_request(nullptr, Code::parse_error, failure.what()));
    }
    const bool wants_answer = request.contains("id");
    if (!request.is_object() || !is_id(request["id"])) {
        return answer(bad_request(nullptr, Code::invalid_request,
                                  "a request is one object, with a number or a short string for an id"));
    }
    const Json id = request["id"];
    if (!request["method"].is_string() || request.value("jsonrpc", Json("2.0")) != "2.0") {
        return answer(bad_request(id, Code::invalid_request, R"(a request needs a method, and jsonrpc must be "2.0")"));
    }
    if (request["params"].is_null() || request["params"] == Json::array()) request["params"] = Json::object();
    dispatch(id, wants_answer, request.at("method"), request.at("params"));
}

void Session::dispatch(const Json& id, bool wants_answer, const std::string& method, const Json& params) {
    const auto reply = [&](std::string line) { answer(wants_answer ? std::move(line) : std::string()); };
    if (!params.is_object()) return reply(bad_request(id, Code::invalid_params, "params must be an object"));
    if (method == "cancel") return reply(rpc::response(id, cancel(params)));
    if (method == "stop") {
        reply(rpc::response(id, Json::object()));
        return host_.stop();
    }
    // A subscription begins with the state that its events will change.
    const bool subscribes = method == "subscribe" || method == "watch";
    if (subscribes && !std::exchange(subscribed_, true)) host_.subscriptions_changed();
    const std::string name = subscribes ? "status" : method;
    if (auto known = service::answer_from_memory(host_.service(), name, params))
        return reply(rpc::response(id, std::move(*known)));
    const service::Method handler = service::method_named(name);
    if (handler == nullptr) return reply(bad_request(id, Code::unknown_method, "there is no method " + method));
    start(handler, id, wants_answer, params);
}

void Session::start(service::Method method, const Json& id, bool wants_answer, const Json& params) {
    const auto job = jobs_.emplace_back(std::make_shared<Job>(id, params, host_.shutdown()));
    // The job's hold on the session goes back to the socket thread with the answer.
    host_.start_job([this, self = shared_from_this(), job, method, wants_answer]() mutable {
        const auto send = [&](service::Producer producer) {
            if (wants_answer)
                host_.post([this, producer = std::move(producer)]() mutable { enqueue(std::move(producer)); });
        };
        std::string line;
        try {
            job->halt.check();
            line = rpc::response(job->id, method(host_.service(), job->params, {job->id, job->halt, send, peer_pid_}));
        } catch (const std::exception& problem) {
            line = failed(job->id, problem);
        }
        if (!wants_answer) line.clear();
        host_.post([self = std::move(self), job, line = std::move(line)]() mutable {
            self->jobs_.remove(job);
            self->answer(std::move(line));
        });
    });
}

Json Session::cancel(const Json& params) const {
    bool found = false;
    for (const auto& job : jobs_) {
        if (params.contains("id") && params.at("id") != job->id) continue;
        job->halt.request(os::Cause::cancelled);
        found = true;
    }
    return {{"cancelled", found}};
}

void Session::cancel_all() { std::ignore = cancel(Json::object()); }

void Session::refuse(const Failure& why) {
    ++open_requests_;
    answer(rpc::error(nullptr, Code::invalid_request, why));
}

void Session::answer(std::string line) {
    enqueue([this, line = std::move(line)](std::string& out) {
        out += line;
        --open_requests_;
        return false;
    });
}

} // namespace awagc::server
