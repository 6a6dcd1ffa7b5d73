#pragma once

#include "client/arguments.hpp"
#include "client/link.hpp"
#include "proto/failure.hpp"

namespace awagc::client {

/// Runs a command whose candidates are streamed: `plan`, `sweep` with its prompt, or `add`.
Exit collect(const Invocation& invocation, const Json& params, Link& link);

/// What `--json` prints ahead of its data.
std::string json_opening(const Invocation& invocation);
/// Prints the errors of a result's targets, and returns its exit code.
Exit report_errors(const Json& result);

} // namespace awagc::client
