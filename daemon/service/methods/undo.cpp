#include "daemon/gc/sweep.hpp"
#include "daemon/service/methods/methods.hpp"
#include "daemon/service/methods/streamer.hpp"
#include "daemon/service/methods/waiting_search.hpp"
#include "daemon/service/wire.hpp"

#include <list>
#include <ranges>

#include <spdlog/spdlog.h>

namespace awagc::service {
namespace {

/// What is to come back of one target: a whole sweep, or one item.
struct Wanted {
    std::optional<std::string> sweep_id;
    std::optional<FoundWaiting> item;
};

/// By the target's key.
std::map<std::string, Wanted> wanted_by(const proto::ItemParams& params, const UndoSelection& chosen) {
    std::map<std::string, Wanted> wanted;
    // A checkpoint's blobs can leave in a later sweep, which is then not the one that a person regrets.
    auto batches = chosen.batches;
    std::ranges::stable_partition(batches,
                                  [](const HeldBatch& batch) { return batch.header.count == batch.header.bulk_count; });
    for (const HeldBatch& batch : batches) {
        const std::string& id = batch.header.sweep_id;
        const bool is_meant =
            params.item ? id == *params.item : !chosen.is_anywhere || id == batches.back().header.sweep_id;
        if (is_meant) wanted[batch.target().key()].sweep_id = id;
    }
    if (!wanted.empty()) return wanted;
    if (!params.item)
        throw Failure(Exit::not_found,
                      "nothing waits in the undo window here; `awagc-client undo --list --everywhere` looks elsewhere");
    const auto found = find_waiting(ItemName(params), chosen.batches);
    if (found) return {{found->batch.target().key(), {.item = found}}};
    throw Failure(Exit::not_found,
                  "nothing in the undo window has the id or path " + *params.item +
                      "; `awagc-client undo --list` shows what waits, and `awagc-client why` what became of an item");
}

/// The items of a batch that are wanted, in the order in which they can come back.
std::vector<gc::WaitingItem> items_of(const gc::UndoBatch& batch, const Wanted& wanted) {
    auto items = batch.items();
    if (wanted.sweep_id != batch.header().sweep_id) {
        if (!wanted.item || wanted.item->batch.name != batch.name()) return {};
        // What an item needs left after it.
        const gc::WaitingItem& first = wanted.item->item;
        std::set<std::string> needed;
        std::vector<gc::WaitingItem> some;
        for (gc::WaitingItem& item : items) {
            if (std::tie(item.slot, item.id) != std::tie(first.slot, first.id) &&
                !needed.contains(item.id.value_or("")))
                continue;
            needed.insert(item.needs.begin(), item.needs.end());
            some.push_back(std::move(item));
        }
        items = std::move(some);
    }
    std::ranges::reverse(items);
    return items;
}

void undo_in(const OpenTarget& open, const Wanted& wanted, gc::Listener& listener, const TargetTypes& types,
             proto::Undone& result) {
    const QuietJob quiet(open);
    const gc::Job job{open.halt, listener, quiet.consent, gc::Review::by_person};
    const std::vector<HeldBatch> before = open.waiting.of(open.spec.id);
    std::list<gc::UndoBatch> batches; // newest first
    for (const HeldBatch& held : before) {
        if (auto batch = held.open(); batch && batch->claim()) batches.push_front(std::move(*batch));
    }
    std::map<std::string, std::vector<proto::Item>> returned;
    for (gc::UndoBatch& batch : batches) {
        gc::Undoing undoing{job, batch, items_of(batch, wanted), wanted.sweep_id == batch.header().sweep_id};
        if (undoing.items.empty() && !undoing.is_whole) continue;
        for (gc::UndoBatch& other : batches) {
            if (&other != &batch) undoing.others.push_back(&other);
        }
        gc::undo(open.target, undoing);
        const std::string& base = batch.base().path();
        for (const gc::WaitingItem* item : undoing.returned) returned[batch.name()].push_back(to_wire(*item, base));
        for (const auto& [item, error] : undoing.refused)
            result.refused.push_back(
                {types.ref(open.spec.id), to_wire(*item, base), error, batch.folder().path_of(item->slot)});
    }
    batches.clear();
    result.warnings.append_range(open.settle(job));

    // Blobs have no record, so what came back is what no longer waits.
    const std::vector<HeldBatch> after = open.waiting.of(open.spec.id);
    for (const HeldBatch& held : std::views::reverse(before)) {
        proto::HeldSweep part = to_wire(held, types, open.config);
        if (const auto rest = std::ranges::find(after, held.name, &HeldBatch::name); rest != after.end()) {
            part.count -= std::min(part.count, rest->header.count);
            part.disk_bytes -= std::min(part.disk_bytes, rest->header.disk_bytes);
        }
        part.items = std::move(returned[held.name]);
        part.count = std::max<std::uint64_t>(part.count, part.items.size());
        if (part.count > 0) add_to(result, std::move(part));
    }
}

proto::Undone listed(const UndoSelection& chosen, const TargetTypes& types) {
    proto::Undone result{.warnings = chosen.warnings};
    for (auto held = chosen.batches.rbegin(); held != chosen.batches.rend(); ++held) {
        proto::HeldSweep part = to_wire(*held, types, *chosen.config);
        try {
            const auto batch = held->open();
            for (const auto& item : batch ? batch->items() : std::vector<gc::WaitingItem>())
                part.items.push_back(to_wire(item, held->base));
        } catch (const Failure& failure) {
            result.warnings.emplace_back(failure.what());
        }
        add_to(result, std::move(part));
    }
    return result;
}

} // namespace

proto::Undone undo(const proto::UndoParams& params, const Request& request, const Selector& selector,
                   WaitingTable& waiting, const TargetMonitor& monitor) {
    if (params.list && params.what.item) throw Failure(Exit::usage, "--list takes no item");
    UndoSelection chosen = batches_for(params.what, request, selector, waiting);
    if (params.list) return listed(chosen, selector.types);

    const auto wanted = wanted_by(params.what, chosen);
    std::erase_if(chosen.specs, [&](const TargetSpec& spec) { return !wanted.contains(spec.id.key()); });
    chosen.warnings.clear();
    proto::Undone result;
    with_each(chosen, [&](const OpenTarget& open) {
        const TargetId& id = open.spec.id;
        Streamer progress(request, {}, {.ref = selector.types.ref(id)});
        const std::uint64_t count = result.count;
        undo_in(open, wanted.at(id.key()), progress, selector.types, result);
        spdlog::info("{}: {} put back by {}", inert(id.title()), result.count - count, inert(request.caller()));
        monitor.announce({.event = proto::EventType::undone, .target = monitor.describe(id), .by = request.caller()});
    });
    const std::uint64_t waited = waiting.sum(chosen.batches).waiting_count;
    result.left_waiting = waited - std::min(waited, result.count);
    if (result.count == 0 && result.refused.empty() && chosen.warnings.empty())
        chosen.warnings.emplace_back("it is being freed or put back by another job");
    if (!result.refused.empty() || !chosen.warnings.empty()) result.exit_code = Exit::failed;
    result.warnings.append_range(chosen.warnings);
    return result;
}

} // namespace awagc::service
