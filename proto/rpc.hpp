#pragma once

#include "proto/json_fwd.hpp"

#include <functional>
#include <optional>
#include <string>
#include <string_view>

/// JSON-RPC 2.0 lines, each with its newline.
namespace awagc::rpc {

std::string request(const Json& id, std::string_view method, const Json& params);
std::string notification(std::string_view method, const Json& params);
std::string response(const Json& id, const Json& result);

enum class Code : std::int16_t {
    parse_error = -32700,
    invalid_request = -32600,
    unknown_method = -32601,
    invalid_params = -32602,
    job_failed = -32000,
};
std::string error(const Json& id, Code code, std::string_view message, int exit_code);

/// A batch is a notification whose last parameter, `items`, is a list of objects that each begin with
/// `kind`. That lets the client print a million of them without parsing one.
std::string batch_opening(std::string_view method, const Json& params);
constexpr std::string_view batch_closing = "]}}\n";

struct Batch {
    std::string envelope;   ///< The notification without its items.
    std::string_view items; ///< Objects with commas between them.
};
std::optional<Batch> as_batch(std::string_view line);
void each_item(std::string_view items, const std::function<void(std::string_view)>& visit);

} // namespace awagc::rpc
