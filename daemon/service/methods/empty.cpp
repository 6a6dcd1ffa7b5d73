#include "daemon/service/methods/methods.hpp"
#include "daemon/service/methods/waiting_search.hpp"

namespace awagc::service {

proto::Undone empty(const proto::EmptyParams& params, const Request& request, const Selector& selector,
                    WaitingTable& waiting, Reclaimer& reclaimer) {
    if (params.sweep_id.empty() && !params.yes)
        throw Failure(Exit::usage, "empty needs the sweep_id of what was shown, or yes: true");
    const UndoSelection chosen = batches_for({params.selection}, request, selector, waiting);
    if (chosen.is_anywhere && params.sweep_id.empty()) {
        throw Failure(Exit::not_found,
                      "there is no project here, so nothing was freed; name a target, or pass --everywhere");
    }
    proto::Undone result{.warnings = chosen.warnings};
    // Oldest first, since an older sweep's records may need a newer one's blobs.
    for (const HeldBatch& held : chosen.batches) {
        if (!params.sweep_id.empty() && !std::ranges::contains(params.sweep_id, held.header.sweep_id)) continue;
        try {
            if (reclaimer.free(held, request.caller(), request.halt))
                add_to(result, to_wire(held, selector.types, *chosen.config));
        } catch (const Failure& failure) {
            result.warnings.emplace_back(failure.what());
            result.exit_code = Exit::failed;
        }
    }
    std::ranges::reverse(result.sweeps);
    return result;
}

} // namespace awagc::service
