#pragma once

#include "base/failure.hpp"
#include "base/json_fwd.hpp"

#include <string>
#include <string_view>

/// JSON-RPC 2.0 lines, each with its newline.
namespace awagc::rpc {

std::string request(const Json& id, std::string_view method, Json params);
std::string notification(std::string_view method, Json params);
std::string response(const Json& id, Json result);

enum class Code : std::int16_t {
    parse_error = -32700,
    invalid_request = -32600,
    unknown_method = -32601,
    invalid_params = -32602,
    job_failed = -32000,
};
std::string error(const Json& id, Code code, const Failure& failure);
/// The failure that a response's `error` member stands for.
Failure failure_in(const Json& error);

} // namespace awagc::rpc
