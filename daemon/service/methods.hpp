#pragma once

#include "daemon/service/call.hpp"

#include <optional>
#include <string_view>

/// The protocol's methods, but for those about the connection itself. Each returns its result or throws.
namespace awagc::service {

struct Context;
using Method = Json (*)(Context&, const Call&);

/// Null if there is none.
Method method_named(std::string_view name);

Json plan(Context& context, const Call& call);
Json sweep(Context& context, const Call& call);

Json add(Context& context, const Call& call);
Json remove(Context& context, const Call& call);

Json policy(Context& context, const Call& call);
Json why(Context& context, const Call& call);
Json usage(Context& context, const Call& call);

Json status(Context& context, const Call& call);
Json history(Context& context, const Call& call);
/// The answer to a `status` without parameters, unless the config must be read first. It never waits.
std::optional<Json> status_from_memory(const Context& context);

} // namespace awagc::service
