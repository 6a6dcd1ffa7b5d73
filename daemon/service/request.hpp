#pragma once

#include "base/json_fwd.hpp"
#include "daemon/os/halt.hpp"

#include <functional>
#include <string>

namespace awagc::service {

/// Appends some whole lines, and returns whether it has more. It is called when the client can take them, so a
/// slow client delays no job, and a million candidates are never held as text.
using Producer = std::function<bool(std::string&)>;

/// One request, apart from its parameters.
struct Request {
    const Json& id;
    const os::Halt& halt;
    /// Queues notifications ahead of the response. Never waits; any thread may call it.
    std::function<void(Producer)> send;
    int caller_pid = 0;

    /// Who asked, for the history.
    [[nodiscard]] std::string caller() const;
};

} // namespace awagc::service
