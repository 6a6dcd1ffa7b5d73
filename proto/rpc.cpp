#include "proto/rpc.hpp"

#include "base/json.hpp"

namespace awagc::rpc {
namespace {

/// `body` comes last, so that it is not copied as the object grows.
std::string line(Json message, const char* key, Json body) {
    message[key] = std::move(body);
    return dump_json(std::move(message)) + '\n';
}

} // namespace

std::string request(const Json& id, std::string_view method, Json params) {
    return line({{"jsonrpc", "2.0"}, {"id", id}, {"method", method}}, "params", std::move(params));
}

std::string notification(std::string_view method, Json params) {
    return line({{"jsonrpc", "2.0"}, {"method", method}}, "params", std::move(params));
}

std::string response(const Json& id, Json result) {
    return line({{"jsonrpc", "2.0"}, {"id", id}}, "result", std::move(result));
}

std::string error(const Json& id, Code code, const Failure& failure) {
    return line({{"jsonrpc", "2.0"}, {"id", id}}, "error",
                {{"code", code}, {"message", failure.what()}, {"data", {{"exit_code", failure.exit()}}}});
}

Failure failure_in(const Json& error) { return {error.at("data").at("exit_code").get<Exit>(), error.at("message")}; }

} // namespace awagc::rpc
