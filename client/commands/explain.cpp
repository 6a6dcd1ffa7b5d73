#include "client/commands/commands.hpp"
#include "client/commands/conversation.hpp"

namespace awagc::client {

Exit scan(Invocation& call) {
    call.selection.scan = true;
    if (call.selection.root.empty()) call.selection.root = {locations_for(call).home};
    Link link = connect_to_select(call);
    const auto show = [&](const proto::Usage& result) { show_scan(result, call.selection, call.detail); };
    const auto result = present<proto::Usage>(call, link.call("scan", encode(call.selection), hear_progress), show);
    return conclude(result.all);
}

Exit usage(Invocation& call) {
    Link link = connect_to_select(call);
    const auto show = [&](const proto::Usage& result) { show_usage(result, call.detail); };
    return conclude(present<proto::Usage>(call, link.call("usage", encode(call.selection), hear_progress), show).all);
}

Exit why(Invocation& call) {
    Link link = connect_to_select(call);
    const auto show = [&](const proto::Why& result) { show_why(result, call.detail); };
    present<proto::Why>(call, link.call("why", encode(proto::ItemParams{call.selection, call.item})), show);
    return Exit::ok;
}

Exit policy(Invocation& call) {
    Link link = connect_to_select(call);
    return conclude(present<proto::Policy>(call, link.call("policy", encode(call.selection)), show_policy).all);
}

Exit history(Invocation& call) {
    proto::HistoryParams params{call.selection.root, call.selection.rule, call.selection.tool};
    params.limit = call.limit.value_or(params.limit);
    const auto show = [&](const proto::History& result) { show_history(result, call.detail); };
    present<proto::History>(call, connect(call).call("history", encode(params)), show);
    return Exit::ok;
}

} // namespace awagc::client
