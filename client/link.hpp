#pragma once

#include "base/failure.hpp"
#include "base/fd.hpp"
#include "base/json_fwd.hpp"

#include <functional>
#include <optional>

namespace awagc::client {

/// Hears of a notification. A batch's `items` come as text, and are not in `params`.
using Hear = std::function<void(std::string_view method, const Json& params, std::string_view items)>;

class DaemonLost : public Failure {
public:
    DaemonLost() : Failure(Exit::failed, "lost the daemon before it answered; run the command again") {}
};

/// A connection to the daemon.
class Link {
public:
    Link(Fd socket, std::string path);

    /// Returns the result; an error is thrown as a `Failure`. Meanwhile Ctrl-C cancels the job, and the call
    /// still returns what came of it.
    Json call(std::string_view method, const Json& params, const Hear& hear = {});
    /// Passes notifications on until the daemon goes.
    void listen(const Hear& hear);
    [[nodiscard]] const std::string& path() const { return path_; }

    static bool interrupted();

private:
    /// Handles notifications up to the next response. Nothing at the end.
    std::optional<Json> next_response(const Hear& hear);
    /// Valid until the next call.
    std::optional<std::string_view> next_line();

    Fd socket_;
    std::string path_;
    std::string buffer_;
    std::size_t taken_ = 0;
    int last_id_ = 0;
};

} // namespace awagc::client
