#include "daemon/service/methods/waiting_search.hpp"

#include "daemon/os/deadline.hpp"
#include "daemon/service/wire.hpp"

#include <set>

namespace awagc::service {
namespace {

bool describes(const proto::Selection& selection, const std::vector<std::string>& roots, const TargetId& id) {
    const auto holds_it = [&](const std::string& root) {
        return selection.scan ? is_within(id.root, root) : id.root == root;
    };
    return selection.everywhere || std::ranges::any_of(roots, holds_it) ||
           (id.name && std::ranges::contains(names_in(selection), std::pair(id.type, *id.name)));
}

} // namespace

UndoSelection targets_for(const proto::ItemParams& params, const Request& request, const Selector& selector,
                          WaitingTable& waiting) {
    const proto::Selection selection = selector.finder.checked(params.selection);
    UndoSelection chosen{selector.exactly({}, request)};
    std::optional<Failure> none;
    try {
        if (selection.is_given()) chosen.specs = selector.select(selection, request).specs;
    } catch (const Failure& failure) {
        if (failure.exit() != Exit::not_found) throw;
        none = failure;
    }
    if (!selection.is_explicit() && selection.cwd)
        chosen.specs.append_range(selector.finder.nearest_named(selection, os::real_path(*selection.cwd)));
    chosen.is_anywhere = !selection.is_explicit() && chosen.specs.empty();
    const bool is_open = !selection.is_explicit() && (params.item || chosen.is_anywhere);

    std::set<std::string> keys;
    for (const TargetSpec& spec : chosen.specs) keys.insert(spec.id.key());
    const auto add = [&](const TargetId& id) {
        if (keys.insert(id.key()).second) chosen.specs.push_back(selector.finder.spec_of(id, selection));
    };
    if (is_open) {
        const std::string path = params.item ? ItemName(params).path() : selection.cwd.value_or("/");
        for (const TargetSpec& spec : selector.finder.around(selection, *chosen.config, path)) add(spec.id);
    }
    std::vector<std::string> roots;
    std::ranges::transform(selection.root, std::back_inserter(roots), os::real_path_if_answering);
    waiting.read_each(waiting.bases());
    for (const HeldBatch& batch : waiting.all()) {
        if (is_open || describes(selection, roots, batch.target())) add(batch.target());
    }
    if (none && chosen.specs.empty() && selection.is_explicit() && !selection.everywhere) throw Failure(*none);
    for (TargetSpec& spec : chosen.specs) spec.options.is_for_undo = true;
    return chosen;
}

void with_each(UndoSelection& chosen, const std::function<void(const OpenTarget&)>& act) {
    const auto all = chosen.for_each_target<int>(TargetOpener::Order::in_turn,
                                                 [&](std::size_t, const OpenTarget& open, auto&) { act(open); });
    chosen.halt.check();
    for (const auto& target : all.targets) {
        if (target.error) chosen.warnings.push_back(*target.error);
    }
}

UndoSelection batches_for(const proto::ItemParams& params, const Request& request, const Selector& selector,
                          WaitingTable& waiting) {
    UndoSelection chosen = targets_for(params, request, selector, waiting);
    try {
        with_each(chosen,
                  [&](const OpenTarget& open) { chosen.warnings.append_range(open.settle(QuietJob(open).job)); });
    } catch (const Failure& failure) {
        chosen.warnings.emplace_back(failure.what()); // what it holds can still be listed, and freed
    }
    std::set<std::string> keys;
    for (const TargetSpec& spec : chosen.specs) keys.insert(spec.id.key());
    chosen.batches = waiting.all();
    std::erase_if(chosen.batches, [&](const HeldBatch& batch) { return !keys.contains(batch.target().key()); });
    return chosen;
}

std::optional<FoundWaiting> find_waiting(const ItemName& name, const std::vector<HeldBatch>& batches) {
    BestFit best(name);
    std::optional<FoundWaiting> found;
    for (const HeldBatch& held : batches) {
        const auto batch = held.open();
        for (gc::WaitingItem& item : batch ? batch->items() : std::vector<gc::WaitingItem>()) {
            if (best.offer(item.kind, item.id.value_or(""), item.path ? join(held.base, *item.path) : ""))
                found = {held, std::move(item)};
        }
    }
    return best.is_found() ? found : std::nullopt;
}

proto::HeldSweep to_wire(const HeldBatch& held, const TargetTypes& types, const Config& config) {
    const gc::BatchHeader& header = held.header;
    return {header.sweep_id, types.ref(held.target()), header.time,          header.by,
            header.count,    header.disk_bytes,        config.end_of(header)};
}

void add_to(proto::Undone& result, proto::HeldSweep part) {
    result.count += part.count;
    result.disk_bytes += part.disk_bytes;
    // A target's batches of one sweep have one time, and so come one after another.
    proto::HeldSweep* last = result.sweeps.empty() ? nullptr : &result.sweeps.back();
    if (last == nullptr || last->id != part.id || last->ref.fields() != part.ref.fields())
        return result.sweeps.push_back(std::move(part));
    last->count += part.count;
    last->disk_bytes += part.disk_bytes;
    std::ranges::move(part.items, std::back_inserter(last->items));
}

} // namespace awagc::service
