#pragma once

#include "daemon/service/request.hpp"

namespace awagc::service {

struct Service;
/// Decodes the parameters, calls a method and encodes its result.
using Method = Json (*)(Service&, const Json& params, const Request&);

/// Null if there is none.
Method method_named(std::string_view name);

/// The answer to a request that needs no disk, such as a `status` without parameters. It never waits.
std::optional<Json> answer_from_memory(Service& service, std::string_view method, const Json& params);

} // namespace awagc::service
