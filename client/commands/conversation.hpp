#pragma once

#include "base/codec.hpp"
#include "client/invocation.hpp"
#include "client/link.hpp"
#include "client/show/show.hpp"
#include "proto/locations.hpp"

/// What all commands do to reach the daemon, and to end.
namespace awagc::client {

Locations locations_for(const Invocation& call);
/// Throws a usage `Failure` under `--ephemeral`.
void require_lasting_daemon(const Invocation& call);

/// Starts a daemon if none is running.
Link connect(const Invocation& call);
/// The part of this process's environment that the daemon reads. The rest, API keys for one, is not sent.
Environment environment_for(Link& link);
/// The same as `connect`, and adds to the selection what the daemon cannot know of its caller.
Link connect_to_select(Invocation& call);

/// Draws a `progress` notification, and passes over any other.
void hear_progress(std::string_view method, const Json& params, std::string_view items);

/// What `--json` prints.
Json document_of(const Invocation& call, Json data);

/// Prints a result as JSON if the command line asks for that, and otherwise with `show`.
template <class Result, class Show>
Result present(const Invocation& call, Json json, Show show) {
    auto result = decode<Result>(json);
    call.json ? out().line(dump_json(document_of(call, std::move(json)))) : show(result);
    return result;
}

/// Prints the errors of a result's targets, and returns its exit code.
template <class Body>
Exit conclude(const proto::Targets<Body>& result) {
    out().flush();
    for (const auto& target : result.targets) {
        if (target.error) complain(title_of(target.ref) + ": " + *target.error);
    }
    return Link::interrupted() ? Exit::interrupted : result.exit_code;
}

} // namespace awagc::client
