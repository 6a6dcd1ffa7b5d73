#include "daemon/gc/quantities.hpp"
#include "daemon/gc/sweep.hpp"
#include "daemon/service/journal.hpp"
#include "daemon/service/methods.hpp"
#include "daemon/service/report.hpp"
#include "daemon/service/selection.hpp"
#include "daemon/service/streamer.hpp"
#include "daemon/service/visit.hpp"
#include "proto/json.hpp"
#include "proto/text.hpp"

#include <spdlog/spdlog.h>

namespace awagc::service {
namespace {

/// A bare `add` accepts a changed config. It must not also drop a flag that keeps something.
Chosen with_protective_flags(Context& context, const Config& config, const Chosen& chosen) {
    const auto enrolment = context.roster.enrolment(chosen.address.key());
    if (!enrolment || chosen.options.for_awa_alone() || chosen.options.older_than) return chosen;
    Chosen before{chosen.address, enrolment->options};
    before.options.environment = chosen.options.environment;
    before.options.all = chosen.options.all;
    try {
        if (before.options.committed || before.options.only || before.options.older_than) return before;
        const Enrolment as_before{before, open_target(context, config, before)->settings()};
        return as_before.tightened_by(open_target(context, config, chosen)->settings()).empty() ? chosen : before;
    } catch (const Failure&) {
        return before; // enrolling it fails too, and says why
    }
}

Json enrol(Context& context, const Chosen& chosen, gc::Target& target, const gc::Job& job) {
    const std::string key = chosen.address.key();
    const Tallied outcome(gc::dry_run(target, job));
    Standing standing =
        updated({.swept = context.roster.standing(key).swept, .visited = wall_clock()}, outcome, job.trigger);
    Json report = outcome_json(outcome, Mode::dry_run);
    if (const std::string unfit = target.unfit_for_schedule(); !unfit.empty()) {
        standing.block({.since = wall_clock(), .message = unfit, .schedule_only = true});
        report["warnings"].push_back("the schedule passes this target over: " + unfit);
    }
    const auto before = context.roster.enrolment(key);
    if (const std::string tightened = before ? before->tightened_by(target.settings()) : ""; !tightened.empty()) {
        report["warnings"].push_back("the schedule now keeps less: " + tightened);
    }
    if (chosen.address.type == Type::rule || (chosen.address.type == Type::agents && chosen.options.all)) {
        report["warnings"].push_back(
            "the schedule takes a copied or renamed file for new, so it may keep more than `plan` shows");
    }
    context.roster.enrol({{chosen, target.settings()}, standing});
    context.timetable.add(key, wall_clock(), Instant::now());
    context.reschedule();
    spdlog::info("{}: enrolled", inert(chosen.address.title()));

    const Json description = context.describe(chosen.address);
    context.announce("enrolled", {{"target", description}});
    report["settings"] = settings_json(target.settings());
    report["schedule"] = description.at("schedule");
    report["next_run_at"] = description.at("next_run_at");
    report["exit_code"] = Exit::ok; // it is enrolled, whatever blocks it for now
    return report;
}

/// What is enrolled is matched by name, since its folder or its rule may be gone.
std::vector<Address> to_withdraw(const Context& context, const Selection& selection) {
    if (!selection.given()) throw Failure(Exit::usage, "name a target with root, cwd, rule or everywhere");
    std::set<std::string> keys;
    if (!selection.is_explicit()) {
        for (const Chosen& near : selection.nearest(context, os::real_path(selection.cwd)))
            keys.insert(near.address.key());
    }
    const std::string root = selection.root.empty() ? "" : os::real_path(selection.root);
    std::vector<Address> found;
    for (const Address& address : context.roster.addresses()) {
        const bool is_named = address.type == Type::rule ? address.name == selection.rule
                                                         : address.root == root || address.root == selection.root;
        if (selection.type.value_or(address.type) != address.type) continue;
        if (selection.everywhere || is_named || keys.contains(address.key())) found.push_back(address);
    }
    if (found.empty()) throw Failure(Exit::not_found, "no such target is enrolled; `awagc-client status` lists them");
    return found;
}

} // namespace

Json add(Context& context, const Call& call) {
    Params params(call.params);
    const Selection selection(params);
    const Listing listing(params);
    const bool scan = params.flag("scan");
    params.finish();

    const Config config = context.config.read();
    auto targets = scan ? selection.scan(context, call.halt) : selection.choose(context, config);
    // Among many projects nobody would see that one's record had changed, so a scan only adds.
    const std::size_t known = std::erase_if(
        targets, [&](const Chosen& chosen) { return scan && context.roster.enrolment(chosen.address.key()); });
    for (Chosen& chosen : targets) chosen = with_protective_flags(context, config, chosen);
    Json result = visit_each(context, config, targets, call.halt,
                             [&](std::size_t position, const Chosen& chosen, gc::Target& target) {
                                 Streamer streamer(call, listing, position, chosen.address);
                                 return enrol(context, chosen, target, {call.halt, streamer, gc::Trigger::schedule});
                             });
    result["already_enrolled"] = known;
    result["interval"] = gc::format_duration(config.interval.value);
    result["config"] = context.at.config;
    return result;
}

Json remove(Context& context, const Call& call) {
    Params params(call.params);
    const Selection selection(params);
    params.finish();

    Json withdrawn = Json::array();
    for (const Address& address : to_withdraw(context, selection)) {
        const Turns::Turn turn(context.turns, address.key(), call.halt); // so no scheduled sweep outlasts the answer
        context.roster.withdraw(address.key());
        context.timetable.remove(address.key());
        spdlog::info("{}: withdrawn", inert(address.title()));
        context.announce("withdrawn", {{"target", context.describe(address)}});
        withdrawn.push_back(address.json());
    }
    return {{"targets", std::move(withdrawn)}, {"exit_code", Exit::ok}};
}

} // namespace awagc::service
