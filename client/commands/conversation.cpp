#include "client/commands/conversation.hpp"

#include "client/daemon.hpp"

#include <sys/stat.h>

namespace awagc::client {

Locations locations_for(const Invocation& call) { return locate(process_environment(), call.socket.value_or("")); }

void require_lasting_daemon(const Invocation& call) {
    if (call.ephemeral)
        throw Failure(Exit::usage, call.name + " is about the lasting daemon; run it without --ephemeral");
}

Link connect(const Invocation& call) {
    if (call.ephemeral) return private_daemon();
    try {
        return any_daemon(locations_for(call));
    } catch (const SystemFailure& failure) {
        if (!failure.disk_full()) throw;
        return private_daemon(); // a full disk is when a collector is needed most
    }
}

Environment environment_for(Link& link) {
    const auto started = decode<proto::Started>(link.call("start", Json::object()));
    if (!started.variables)
        throw Failure(Exit::failed, "the daemon is older than this client; run `awagc-client stop`");
    for (const std::string& warning : started.warnings) complain(warning);
    Environment environment = process_environment();
    std::erase_if(environment,
                  [&](const auto& variable) { return !std::ranges::contains(*started.variables, variable.first); });
    return environment;
}

Link connect_to_select(Invocation& call) {
    proto::Selection& selection = call.selection;
    const bool searches = !selection.is_explicit() || (selection.scan && selection.root.empty());
    if (searches || call.item) selection.cwd = working_directory();
    if (searches || !selection.root.empty()) {
        const std::string start = selection.root.empty() ? selection.cwd.value_or("") : selection.root.front();
        struct stat status{};
        if (::stat(start.c_str(), &status) != 0)
            throw Failure(Exit::not_found, SystemFailure(errno, "open", start).what());
        selection.root_id = {static_cast<std::make_unsigned_t<dev_t>>(status.st_dev), status.st_ino};
    }
    Link link = connect(call);
    if (!link.path().empty()) check_config_is_shared(locations_for(call));
    selection.env = environment_for(link);
    return link;
}

void hear_progress(std::string_view method, const Json& params, std::string_view /*items*/) {
    if (method != "progress") return;
    const auto progress = decode<proto::Progress>(params);
    show_progress(progress.phase, progress.done, progress.total);
}

Json document_of(const Invocation& call, Json data) {
    Json document{{"schema_version", 1}, {"command", call.name}};
    document["data"] = std::move(data);
    return document;
}

} // namespace awagc::client
