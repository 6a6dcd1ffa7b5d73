#include "client/commands.hpp"

#include "client/collect.hpp"
#include "client/daemon.hpp"
#include "client/service.hpp"
#include "client/show.hpp"

#include <sys/stat.h>

namespace awagc::client {
namespace {

/// Adds what the daemon cannot know of the caller.
Json params_of(const Invocation& invocation, const Environment& environment) {
    Json params = invocation.params;
    if (invocation.selects || params.contains("path")) params["env"] = for_request(environment);
    if (!invocation.selects) return params;
    const bool searches = !params.contains("root") && !params.contains("rule") && !params.contains("everywhere");
    if (searches || params.contains("item")) params["cwd"] = working_directory();
    const std::string start = params.value(searches ? "cwd" : "root", "");
    if (struct stat status{}; ::stat(start.c_str(), &status) == 0) {
        params["root_id"] = {{"device", static_cast<std::uint64_t>(status.st_dev)}, {"inode", status.st_ino}};
    } else if (!start.empty() && invocation.method != "remove") {
        throw Failure(Exit::not_found, SystemFailure(errno, "open", start).what());
    }
    return params;
}

Link connect(const Invocation& invocation, const Locations& at) {
    if (invocation.ephemeral) return private_daemon();
    if (invocation.method == "status") {
        auto link = running_daemon(at);
        if (!link) throw Failure(Exit::not_found, "the daemon is not running; `awagc-client start` starts it");
        return std::move(*link);
    }
    try {
        Link link = any_daemon(at);
        if (invocation.selects) check_config_is_shared(at);
        return link;
    } catch (const SystemFailure& failure) {
        if (!failure.disk_full() || invocation.method == "start") throw;
        return private_daemon(); // a full disk is when a collector is needed most
    }
}

Exit watch(const Invocation& invocation, Link& link) {
    const Hear hear = [&](std::string_view, const Json& event, std::string_view) {
        invocation.output == Output::json ? out().line(dump_json(event)) : show_event(event);
        out().flush();
    };
    const Json status = link.call("subscribe", Json::object(), hear);
    if (invocation.output == Output::text) show_status(status);
    out().flush();
    link.listen(hear);
    throw Failure(Exit::failed, "the daemon has stopped");
}

void show(const Invocation& invocation, const Json& result) {
    const std::string& method = invocation.method;
    if (invocation.command == "cleanup") return show_cleanup_settings(result.at("targets").at(0));
    if (method == "policy") return show_policy(result);
    if (method == "status" && invocation.params.contains("path") && result.at("targets").empty()) {
        throw Failure(Exit::not_found, "no project holds " + invocation.params.value("path", ""));
    }
    if (method == "status") return show_status(result);
    if (method == "history") return show_history(result, invocation.detail);
    if (method == "why") return show_why(result, invocation.detail);
    if (method == "usage") return show_usage(result);
    if (method == "remove") return show_withdrawn(result);
    if (method == "start") out().line(text_of(result, "socket"));
    if (method == "stop")
        out().line(result.at("stopped") == true ? "Stopped the daemon." : "The daemon is not running.");
}

Exit finish(const Invocation& invocation, const Json& result) {
    if (invocation.output == Output::json) {
        out().line(json_opening(invocation) + dump_json(result) + '}');
    } else {
        show(invocation, result);
    }
    return report_errors(result);
}

} // namespace

Exit run(const Invocation& invocation) {
    const Environment environment = process_environment();
    const Locations at = locate(environment, invocation.socket);
    const std::string& method = invocation.method;
    for (const char* lasting : {"add", "remove", "subscribe", "start", "stop", "install", "uninstall"}) {
        if (invocation.ephemeral && method == lasting) {
            throw Failure(Exit::usage, invocation.command + " is about the lasting daemon; run it without --ephemeral");
        }
    }
    if (invocation.command == "service") {
        method == "install" ? install_service(at) : uninstall_service(at);
        return Exit::ok;
    }
    if (method == "stop") return finish(invocation, {{"stopped", stop_daemon(at)}});

    const Json params = params_of(invocation, environment);
    Link link = connect(invocation, at);
    if (method == "start") return finish(invocation, {{"socket", link.path()}});
    if (method == "subscribe") return watch(invocation, link);
    if (method == "plan" || method == "sweep" || method == "add") return collect(invocation, params, link);
    return finish(invocation, link.call(method, params));
}

} // namespace awagc::client
