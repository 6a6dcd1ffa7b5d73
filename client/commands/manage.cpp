#include "base/text.hpp"
#include "client/commands/commands.hpp"
#include "client/commands/conversation.hpp"
#include "client/daemon.hpp"
#include "client/service/service.hpp"

namespace awagc::client {
namespace {

struct Stopped {
    bool stopped = false;
    AWAGC_FIELDS(stopped)
};

Link link_if_running(const Invocation& call) {
    auto link = call.ephemeral ? private_daemon() : running_daemon(locations_for(call));
    if (!link) throw Failure(Exit::not_found, "the daemon is not running; `awagc-client start` starts it");
    return std::move(*link);
}

} // namespace

/// It looks at no folder, since the one to withdraw may be gone, or on a mount that is silent.
Exit withdraw(Invocation& call) {
    require_lasting_daemon(call);
    if (!call.selection.is_explicit() || call.selection.scan) call.selection.cwd = working_directory();
    Link link = connect(call);
    call.selection.env = environment_for(link);
    return present<proto::Withdrawn>(call, link.call("remove", encode(call.selection)), show_withdrawn).exit_code;
}

Exit status(Invocation& call) {
    Link link = link_if_running(call);
    const proto::StatusParams params{call.path, call.path ? std::optional(environment_for(link)) : std::nullopt};
    const auto show = [&](const proto::Status& result) {
        if (!call.path || !result.targets.empty()) show_status(result, call.detail);
    };
    const auto result = present<proto::Status>(call, link.call("status", encode(params)), show);
    out().flush();
    if (call.path && result.targets.empty()) throw Failure(Exit::not_found, "no project holds " + *call.path);
    Exit worst = result.config_error ? Exit::bad_config : Exit::ok;
    for (const proto::TargetStatus& target : result.targets) worst = worse(worst, target.exit_code);
    return call.check ? worst : Exit::ok;
}

Exit watch(Invocation& call) {
    require_lasting_daemon(call);
    Link link = connect(call);
    const Hear hear = [&](std::string_view, const Json& event, std::string_view) {
        call.json ? out().line(dump_json(event)) : show_event(decode<proto::Event>(event));
        out().flush();
    };
    const auto status = decode<proto::Status>(link.call("subscribe", Json::object(), hear));
    if (!call.json) show_status(status, call.detail);
    out().flush();
    link.listen(hear);
    throw Failure(Exit::failed, "the daemon has stopped");
}

Exit start(Invocation& call) {
    require_lasting_daemon(call);
    const proto::Started started{.socket = any_daemon(locations_for(call)).path()};
    present<proto::Started>(call, encode(started), [](const auto& result) { out().line(inert(result.socket)); });
    return Exit::ok;
}

Exit stop(Invocation& call) {
    require_lasting_daemon(call);
    present<Stopped>(call, encode(Stopped{stop_daemon(locations_for(call))}), [](const Stopped& result) {
        out().line(result.stopped ? "Stopped the daemon." : "The daemon is not running.");
    });
    return Exit::ok;
}

Exit service_install(Invocation& call) {
    require_lasting_daemon(call);
    install_service(locations_for(call), call.program);
    return Exit::ok;
}

Exit service_uninstall(Invocation& call) {
    require_lasting_daemon(call);
    uninstall_service(locations_for(call));
    return Exit::ok;
}

} // namespace awagc::client
