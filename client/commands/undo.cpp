#include "base/paths.hpp"
#include "client/commands/commands.hpp"
#include "client/commands/conversation.hpp"

#include <fmt/format.h>

namespace awagc::client {
namespace {

Json list_waiting(const Invocation& call, Link& link) {
    return link.call("undo", encode(proto::UndoParams{{call.selection, call.item}, true}));
}

Exit change_pin(Invocation& call, std::string_view verb) {
    Link link = connect_to_select(call);
    const auto show = [&](const proto::Pins& result) { show_pins(result, call.item ? verb : ""); };
    present<proto::Pins>(call, link.call(call.name, encode(proto::ItemParams{call.selection, call.item})), show);
    return Exit::ok;
}

} // namespace

Exit undo(Invocation& call) {
    if (call.selection.scan && call.item) {
        call.selection.root.push_back(absolute_from(working_directory(), *call.item));
        call.item.reset();
    }
    Link link = connect_to_select(call);
    if (call.list) {
        const auto show = [&](const proto::Undone& result) { show_waiting(out(), result, call.detail); };
        return present<proto::Undone>(call, list_waiting(call, link), show).exit_code;
    }
    const auto show = [&](const proto::Undone& result) { show_undone(result, call.detail); };
    return present<proto::Undone>(
               call, link.call("undo", encode(proto::UndoParams{{call.selection, call.item}}), hear_progress), show)
        .exit_code;
}

Exit empty(Invocation& call) {
    Link link = connect_to_select(call);
    proto::EmptyParams params{.selection = call.selection, .yes = call.yes};
    if (!call.yes) {
        Json json = list_waiting(call, link);
        const auto shown = decode<proto::Undone>(json);
        if (shown.sweeps.empty()) return present<proto::Undone>(call, std::move(json), show_emptied).exit_code;
        show_waiting(call.json ? err() : out(), shown, call.detail);
        agree_to(fmt::format("Free {} for good?", byte_size(shown.disk_bytes)), "nothing was freed");
        for (const proto::HeldSweep& sweep : shown.sweeps) params.sweep_id.push_back(sweep.id);
    }
    return present<proto::Undone>(call, link.call("empty", encode(params)), show_emptied).exit_code;
}

Exit pin(Invocation& call) { return change_pin(call, "Pinned"); }

Exit unpin(Invocation& call) { return change_pin(call, "Unpinned"); }

} // namespace awagc::client
