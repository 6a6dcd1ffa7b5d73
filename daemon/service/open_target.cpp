#include "daemon/service/open_target.hpp"

#include "daemon/gc/sweep.hpp"
#include "daemon/os/random.hpp"

#include <set>

namespace awagc::service {
namespace {

using Scope = gc::Undo::Scope;

/// A cancelled sweep has still to put in order what it moved.
std::vector<std::string> settle_regardless(const OpenTarget& open, const gc::Job& job) {
    const os::Halt never;
    try {
        return open.settle(job.halt.cause() == os::Cause::cancelled ? job.under(never) : job);
    } catch (const os::Halted&) {
        return {};
    }
}

/// What a person would not expect of the undo window.
std::optional<std::string> caveat_on_waiting(const OpenTarget& open, const gc::Plan& plan) {
    const auto is_doubtful = [](const gc::Candidate& item) {
        return disposable(item.reason) && item.wait == gc::Wait::if_possible;
    };
    if (!open.waiting.can_hold() && std::ranges::any_of(plan.candidates(), is_doubtful))
        return "--ephemeral holds nothing, so what is doubtful is freed at once too";
    if (!open.is_below_min_free() ||
        std::ranges::none_of(plan.candidates(), [](const auto& item) { return item.waits; }))
        return std::nullopt;
    return "this disk has less than min_free (" + open.config.min_free.value.text() +
           "); while it does, whatever waits for undo is freed within seconds";
}

} // namespace

Sweeper Sweeper::named(std::string name) { return {std::move(name), os::random_token().substr(0, 10)}; }

gc::Consent OpenTarget::consent(gc::Confirmation confirmation, gc::Review review, Undoable undoable,
                                const Sweeper& sweeper) const {
    gc::Consent given{.confirmation = std::move(confirmation), .pins = std::make_shared<gc::Pins>(target.bases())};
    if (enrolment && review == gc::Review::none) given.unseen = enrolment->unseen_among(target.settings());
    if (!waiting.can_hold() || config.undo_window.value == Duration()) {
        if (undoable == Undoable::if_doubtful) return given;
        throw Failure(Exit::usage, std::string(waiting.can_hold() ? "undo_window is off, and" : "--ephemeral") +
                                       " holds nothing, so this sweep could not be undone; nothing was deleted");
    }
    const TargetId& id = spec.id;
    const Scope usual = review == gc::Review::none || (may_lack_records && !enrolment) ? Scope::what_may_be_missed
                                                                                       : Scope::what_is_doubtful;
    given.undo = {undoable == Undoable::everything ? Scope::everything : usual,
                  {.sweep_id = sweeper.sweep_id,
                   .by = sweeper.name,
                   .type = id.type,
                   .root = id.root,
                   .name = id.name,
                   .in_project = id.in_project,
                   .time = wall_clock()},
                  [&table = waiting](const std::string& base) { table.remember(base); }};
    given.undo.header.until = config.end_of(given.undo.header);
    return given;
}

bool OpenTarget::is_below_min_free() const {
    const auto space = os::free_space_at(spec.id.root);
    return space && config.min_free.value.is_missed(*space);
}

gc::Outcome OpenTarget::collect(const gc::Job& job, Mode mode) const {
    if (const auto tightened = enrolment ? enrolment->tightened_by(target.settings(), job.review) : std::nullopt) {
        gc::Plan plan = gc::look(target, job);
        plan.block(Kind::policy, Reason::policy_tightened, {.path = spec.id.root, .message = *tightened});
        return gc::report(std::move(plan), job);
    }
    gc::Outcome outcome;
    if (mode == Mode::dry_run) {
        outcome = gc::dry_run(target, job);
    } else {
        settle(job);
        outcome = gc::sweep(target, job);
        outcome.warnings = settle_regardless(*this, job);
    }
    if (auto stricter = enrolment && job.review == gc::Review::by_person ? enrolment->stricter_than(target.settings())
                                                                         : std::nullopt) {
        outcome.warnings.push_back("the schedule keeps less, since it is enrolled with " + *stricter);
    }
    if (auto caveat = caveat_on_waiting(*this, *outcome.plan)) outcome.warnings.push_back(std::move(*caveat));
    return outcome;
}

std::vector<std::string> OpenTarget::settle(const gc::Job& job) const {
    const std::vector<std::string> own = target.bases();
    std::set<std::string> bases(own.begin(), own.end());
    for (const HeldBatch& held : waiting.of(spec.id)) bases.insert(held.base);
    std::vector<std::string> problems;
    for (const std::string& base : bases) problems.append_range(waiting.read(base));

    for (const HeldBatch& held : waiting.of(spec.id)) {
        if (held.header.is_closed) continue;
        try {
            auto batch = held.open();
            // This job's own sweep still has its claim.
            if (!batch || (!batch->claim() && held.header.sweep_id != job.consent.undo.header.sweep_id)) continue;
            job.unhurried([&] {
                target.settle(job, *batch);
                batch->close(job.halt);
            });
        } catch (const Failure& failure) {
            problems.push_back(std::string("what waits is not yet in order, and the next sweep tries again: ") +
                               failure.what());
        }
        waiting.read(held.base);
    }
    return problems;
}

} // namespace awagc::service
