#pragma once

#include "daemon/service/methods/item_search.hpp"
#include "proto/undo.hpp"

/// Which targets and batches a request about the undo window, or about pins, means.
namespace awagc::service {

/// The selected targets, and those with something waiting that the selection describes although they cannot be
/// found any more. Outside any project, and for an item, that is every one with something waiting.
struct UndoSelection : Selected {
    /// No target was named, and the caller stands in none.
    bool is_anywhere = false;
    /// Oldest first.
    std::vector<HeldBatch> batches;
};
UndoSelection targets_for(const proto::ItemParams& params, const Request& request, const Selector& selector,
                          WaitingTable& waiting);
/// The same with their batches, which are first put in order.
UndoSelection batches_for(const proto::ItemParams& params, const Request& request, const Selector& selector,
                          WaitingTable& waiting);

/// Runs `act` on each target. Among several, a failure becomes a warning.
void with_each(UndoSelection& chosen, const std::function<void(const OpenTarget&)>& act);

struct FoundWaiting {
    HeldBatch batch;
    gc::WaitingItem item;
};
/// Of several with one path, the last to be removed.
std::optional<FoundWaiting> find_waiting(const ItemName& name, const std::vector<HeldBatch>& batches);

/// Adds part of a batch to a result. Batches of one sweep and target become one entry.
void add_to(proto::Undone& result, proto::HeldSweep part);
/// A whole batch, without its items.
proto::HeldSweep to_wire(const HeldBatch& held, const TargetTypes& types, const Config& config);

} // namespace awagc::service
