#pragma once

#include "base/failure.hpp"
#include "client/invocation.hpp"

/// One function for each command. Each prints its result, and returns the exit code or throws.
namespace awagc::client {

Exit plan(Invocation& call);
Exit sweep(Invocation& call);
Exit add(Invocation& call);
Exit sweep_store(Invocation& call);
Exit cleanup_scan(Invocation& call);
Exit cleanup_purge(Invocation& call);

Exit undo(Invocation& call);
Exit empty(Invocation& call);
Exit pin(Invocation& call);
Exit unpin(Invocation& call);

Exit scan(Invocation& call);
Exit usage(Invocation& call);
Exit why(Invocation& call);
Exit policy(Invocation& call);
Exit cleanup_status(Invocation& call);
Exit history(Invocation& call);

Exit withdraw(Invocation& call);
Exit status(Invocation& call);
Exit watch(Invocation& call);
Exit start(Invocation& call);
Exit stop(Invocation& call);
Exit service_install(Invocation& call);
Exit service_uninstall(Invocation& call);

} // namespace awagc::client
