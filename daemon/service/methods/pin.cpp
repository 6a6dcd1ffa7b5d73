#include "daemon/service/methods/methods.hpp"
#include "daemon/service/methods/waiting_search.hpp"
#include "daemon/service/wire.hpp"

#include <fmt/format.h>
#include <set>

namespace awagc::service {
namespace {

struct PlacedPin {
    TargetId target;
    std::string base;
    gc::Pin pin;
};

/// Outside any project, also those of what is enrolled or lies in the home folder.
std::vector<PlacedPin> pins_of(const proto::ItemParams& params, const Request& request, const Selector& selector,
                               WaitingTable& waiting, std::vector<std::string>& warnings) {
    UndoSelection chosen = targets_for(params, request, selector, waiting);
    if (chosen.is_anywhere || params.selection.everywhere) {
        chosen.specs.append_range(selector.opener.round_of({})->enrolled());
        chosen.specs.append_range(selector.select({.scan = true, .env = params.selection.env}, request).specs);
    }
    std::vector<PlacedPin> pins;
    std::set<std::string> bases;
    with_each(chosen, [&](const OpenTarget& open) {
        for (const std::string& base : open.target.bases()) {
            const auto folder = bases.insert(base).second ? os::Dir::open(base) : std::nullopt;
            for (gc::Pin& pin : folder ? gc::read_pins(*folder) : std::vector<gc::Pin>())
                pins.push_back({open.spec.id, base, std::move(pin)});
        }
    });
    warnings = chosen.warnings;
    return pins;
}

PlacedPin pin_for(const OpenTarget& open, Kind kind, const gc::Label& label) {
    const std::vector<std::string> bases = open.target.bases();
    if (bases.empty() || kind <= Kind::database || kind == Kind::trash) {
        throw Failure(Exit::usage, fmt::format("{} is a {}, which cannot be pinned", label.path, token(kind)));
    }
    const bool has_path = has_own_path(kind);
    const auto depth = [&](const std::string& base) {
        return has_path && is_within(label.path, base) ? base.size() : 0;
    };
    const std::string& base = *std::ranges::max_element(bases, {}, depth);
    if (has_path && (depth(base) == 0 || base == label.path))
        throw Failure(Exit::usage, label.path + " is no item, and cannot be pinned");
    return {open.spec.id,
            base,
            {kind, unless_empty(label.id), has_path ? std::optional(relative_to(label.path, base)) : std::nullopt,
             unless_empty(label.description), label.time}};
}

void change(const PlacedPin& placed, const std::function<void(std::vector<gc::Pin>&)>& edit) {
    make_private_folder(placed.base);
    const auto base = os::Dir::open(placed.base);
    if (!base) throw SystemFailure(ENOENT, "open", placed.base);
    gc::change_pins(*base, edit);
}

/// What is reclaimable has changed, and an editor may be showing that.
void renew_status(const TargetId& id, const proto::Selection& selection, const Request& request,
                  const Selector& selector, const OutcomeRecorder& recorder, TargetMonitor& monitor) {
    if (!monitor.describe(id).planned_at) return;
    monitor.change(id, [](TargetStatus& status) { status.planned_at.reset(); });
    plan_for_status(selector.finder.spec_of(id, selector.finder.checked(selection)), request, selector, recorder,
                    monitor);
}

proto::Pinned shown(const PlacedPin& placed, const TargetTypes& types) {
    return {types.ref(placed.target), to_wire(placed.pin, placed.base)};
}

} // namespace

proto::Pins pin(const proto::ItemParams& params, const Request& request, const Selector& selector,
                WaitingTable& waiting, const OutcomeRecorder& recorder, TargetMonitor& monitor) {
    proto::Pins result;
    if (!params.item) {
        for (const PlacedPin& placed : pins_of(params, request, selector, waiting, result.warnings))
            result.pins.push_back(shown(placed, selector.types));
        return result;
    }
    std::optional<PlacedPin> placed;
    std::optional<TargetSpec> spec;
    std::string caveats;
    const auto found = [&](const OpenTarget& open, const Inspection& seen, gc::Index index) {
        const gc::Plan& plan = *seen.outcome.plan;
        placed = pin_for(open, plan[index].kind, plan.label(index));
        spec = open.spec;
    };
    if (!find_candidate(params, request, selector, found, caveats) || !placed || !spec) {
        throw Failure(Exit::not_found, no_such_item(params, caveats));
    }
    // Under the target's lock, so that no sweep that began before the pin is still to delete anything.
    selector.opener.with_target(
        *spec, *selector.config.read(), *selector.opener.round_of({*spec}), request.halt, [&](const OpenTarget&) {
            if (placed->pin.path && !os::stat_path(join(placed->base, *placed->pin.path), os::Links::keep)) {
                throw Failure(Exit::not_found,
                              *params.item +
                                  " has just been removed; `awagc-client why` says whether it can come back");
            }
            change(*placed, [&](std::vector<gc::Pin>& pins) { pins.push_back(placed->pin); });
        });
    renew_status(placed->target, params.selection, request, selector, recorder, monitor);
    return {.pins = {shown(*placed, selector.types)}};
}

proto::Pins unpin(const proto::ItemParams& params, const Request& request, const Selector& selector,
                  WaitingTable& waiting, const OutcomeRecorder& recorder, TargetMonitor& monitor) {
    const ItemName name(params);
    proto::Pins result;
    BestFit best(name);
    std::optional<PlacedPin> fitting;
    std::vector<PlacedPin> lifted;
    for (PlacedPin& placed : pins_of(params, request, selector, waiting, result.warnings)) {
        const proto::Item item = to_wire(placed.pin, placed.base);
        if (placed.pin.sweep_id == name.text()) {
            lifted.push_back(std::move(placed));
        } else if (best.offer(item.kind, item.id.value_or(""), item.path.value_or(""))) {
            fitting = std::move(placed);
        }
    }
    if (lifted.empty() && best.is_found() && fitting) lifted.push_back(std::move(*fitting));
    if (lifted.empty())
        throw Failure(Exit::not_found, "no pin has the id or path " + name.text() + "; `awagc-client pin` lists them");

    // The pins of one base come one after another.
    for (auto first = lifted.begin(); first != lifted.end();) {
        std::set<decltype(first->pin.identity())> identities;
        const PlacedPin& place = *first;
        for (; first != lifted.end() && first->base == place.base; ++first) {
            identities.insert(first->pin.identity());
            result.pins.push_back(shown(*first, selector.types));
        }
        change(place, [&](std::vector<gc::Pin>& pins) {
            std::erase_if(pins, [&](const gc::Pin& pin) { return identities.contains(pin.identity()); });
        });
        renew_status(place.target, params.selection, request, selector, recorder, monitor);
    }
    return result;
}

} // namespace awagc::service
