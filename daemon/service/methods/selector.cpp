#include "daemon/service/methods/selector.hpp"

#include "daemon/service/methods/streamer.hpp"

namespace awagc::service {

Selected Selector::select(const proto::Selection& selection, const Request& request) const {
    const proto::Selection checked = finder.checked(selection);
    Selected selected = exactly({}, request);
    Streamer progress(request, {},
                      {.ref = {.type = "search", .root = checked.root.empty() ? "/" : checked.root.front()}});
    Search search{request.halt, progress};
    selected.specs = finder.choose(checked, *selected.config, search);
    selected.warnings = std::move(search.warnings);
    return selected;
}

Selected Selector::exactly(std::vector<TargetSpec> specs, const Request& request) const {
    return {opener, request.halt, config.read(), std::move(specs)};
}

} // namespace awagc::service
