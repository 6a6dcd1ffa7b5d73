#include "base/text.hpp"
#include "client/show/show.hpp"
#include "client/show/table.hpp"

#include <fmt/format.h>

namespace awagc::client {
namespace {

std::string kind_and_name(const proto::Item& item, std::string_view root) {
    return fmt::format("{} {}", token(item.kind), name_of_item(item, root));
}

void show_items(Terminal& to, const proto::HeldSweep& sweep, Detail detail) {
    constexpr std::size_t shown = 5;
    Table table("><");
    for (std::size_t position = 0; position < sweep.items.size() && is_shown(position, detail, shown); ++position) {
        const proto::Item& item = sweep.items[position];
        table.row({byte_size(item.disk_bytes.value_or(0)), kind_and_name(item, sweep.ref.root)});
    }
    table.print(to);
    show_remainder(to, sweep.items.size(), detail, shown);
    if (sweep.count > sweep.items.size())
        to.line(fmt::format("  {}{}", sweep.items.empty() ? "" : "and ",
                            counted(sweep.count - sweep.items.size(), "blob")));
}

void show_sweeps(Terminal& to, const proto::Undone& result, Detail detail, bool with_end) {
    for (std::size_t position = 0; position < result.sweeps.size() && is_shown(position, detail); ++position) {
        const proto::HeldSweep& sweep = result.sweeps[position];
        to.say(to.paint(Tone::bold, local_time(sweep.time)) + "  ", to.paint(Tone::bold, title_of(sweep.ref)));
        to.say("  ",
               to.paint(Tone::dim, fmt::format("sweep {}, by {}{}", inert(sweep.id), inert(sweep.by),
                                               with_end ? "; waits until " + local_time(sweep.waits_until) : "")));
        show_items(to, sweep, detail);
        to.line();
    }
    show_remainder(to, result.sweeps.size(), detail);
}

std::string amount(const proto::Undone& result) {
    return fmt::format("{} ({})", counted(result.count, "item"), byte_size(result.disk_bytes));
}

} // namespace

void show_waiting(Terminal& to, const proto::Undone& result, Detail detail) {
    show_sweeps(to, result, detail, true);
    show_warnings(to, result.warnings, "", detail);
    to.line(to.paint(Tone::bold, result.sweeps.empty() ? "Nothing waits in the undo window here."
                                                       : "In the undo window: " + amount(result) + '.'));
}

void show_undone(const proto::Undone& result, Detail detail) {
    show_sweeps(out(), result, detail, false);
    for (std::size_t position = 0; position < result.refused.size() && is_shown(position, detail); ++position) {
        const auto& [ref, item, error, held_at] = result.refused[position];
        out().say("  " + out().paint(Tone::red, "cannot come back: "), kind_and_name(item, ref.root));
        out().say("    ", shortened(error, ref.root));
        out().say("    ", "It still waits, in " + shortened(held_at));
    }
    show_remainder(out(), result.refused.size(), detail);
    show_warnings(out(), result.warnings, "", Detail::every_item);
    out().line(out().paint(Tone::bold, result.count == 0 ? "Nothing came back." : "Put back " + amount(result) + '.'));
    const auto pinned = std::ranges::find_if(result.sweeps, [](const auto& sweep) { return !sweep.items.empty(); });
    if (pinned != result.sweeps.end()) {
        out().say("", fmt::format("What came back is pinned, or the next sweep would take it again. `awagc-client "
                                  "unpin {}` lets it go.",
                                  inert(pinned->id)));
    }
    if (result.left_waiting.value_or(0) > result.refused.size())
        out().say("", "More is waiting; `awagc-client undo --list` shows it.");
}

void show_emptied(const proto::Undone& result) {
    show_warnings(out(), result.warnings, "", Detail::every_item);
    out().line(out().paint(Tone::bold, result.sweeps.empty() ? "Nothing waits in the undo window here."
                                                             : "Freed " + amount(result) + '.'));
}

void show_pins(const proto::Pins& result, std::string_view verb) {
    const proto::TargetRef* last = nullptr;
    for (const auto& [ref, item] : result.pins) {
        if (!verb.empty()) {
            out().say(std::string(verb) + ' ', kind_and_name(item, ref.root));
            continue;
        }
        if (last == nullptr || last->fields() != ref.fields()) out().line(out().paint(Tone::bold, title_of(ref)));
        last = &ref;
        out().say("  ", kind_and_name(item, ref.root));
    }
    show_warnings(out(), result.warnings, "", Detail::every_item);
    if (result.pins.empty()) out().line("Nothing is pinned here.");
}

} // namespace awagc::client
