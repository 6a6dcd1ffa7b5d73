#pragma once

#include "client/arguments.hpp"
#include "proto/failure.hpp"

namespace awagc::client {

Exit run(const Invocation& invocation);

} // namespace awagc::client
