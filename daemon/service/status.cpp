#include "daemon/gc/quantities.hpp"
#include "daemon/gc/sweep.hpp"
#include "daemon/service/journal.hpp"
#include "daemon/service/methods.hpp"
#include "daemon/service/report.hpp"
#include "daemon/service/selection.hpp"
#include "daemon/service/visit.hpp"
#include "proto/json.hpp"

#include <unistd.h>

namespace awagc::service {
namespace {

Json overview(const Context& context, const std::vector<Address>& addresses) {
    const ConfigFile::Gist gist = context.config.gist();
    Json targets = Json::array();
    for (const Address& address : addresses) targets.push_back(context.describe(address));
    Json result{{"version", AWAGC_VERSION},
                {"pid", ::getpid()},
                {"started_at", time_json(context.started)},
                {"socket", context.at.socket},
                {"config", context.at.config},
                {"config_error", gist.problem.empty() ? Json() : Json(gist.problem)},
                {"schedule", token(combine(context.schedule_flag, gist.schedule))},
                {"interval", gc::format_duration(gist.interval)},
                {"cache_bytes", context.memory.bytes()}};
    result["targets"] = std::move(targets);
    return result;
}

/// The schedule keeps an enrolled target's plan current. Another's serves an editor that asks at every redraw.
bool has_current_plan(const Context& context, const std::string& key) {
    const auto planned = context.roster.standing(key).planned;
    return planned &&
           (context.roster.enrolment(key) || std::chrono::abs(wall_clock() - *planned) < std::chrono::minutes(1));
}

void plan_unless_current(Context& context, Chosen chosen, const os::Halt& halt) {
    const std::string key = chosen.address.key();
    if (has_current_plan(context, key)) return;
    const Turns::Turn turn(context.turns, key, halt);
    if (has_current_plan(context, key)) return;
    if (const auto enrolment = context.roster.enrolment(key)) chosen.options = enrolment->options;
    try {
        gc::Listener nobody;
        const auto target = open_target(context, context.config.read(), chosen);
        note_plan(context, chosen, Tallied(gc::dry_run(*target, {halt, nobody})), gc::Trigger::request);
    } catch (const Failure& failure) {
        note_obstacle(context, chosen.address, {.since = wall_clock(), .message = failure.what()});
    }
}

} // namespace

std::optional<Json> status_from_memory(const Context& context) {
    if (!context.config.is_current()) return std::nullopt;
    return overview(context, context.roster.addresses());
}

Json status(Context& context, const Call& call) {
    Params params(call.params);
    const std::string path = params.path("path");
    Selection selection;
    selection.options.environment = params.environment();
    params.finish();

    if (!context.config.is_current()) context.config.refresh();
    if (path.empty()) return overview(context, context.roster.addresses());
    std::vector<Address> addresses;
    for (const Chosen& chosen : selection.nearest(context, os::real_path(path))) {
        plan_unless_current(context, chosen, call.halt);
        addresses.push_back(chosen.address);
    }
    return overview(context, addresses);
}

Json history(Context& context, const Call& call) {
    constexpr std::int64_t screenful = 20;
    Params params(call.params);
    const std::string root = params.path("root");
    const std::string rule = params.text("rule");
    const std::int64_t limit = params.count("limit").value_or(screenful);
    params.finish();
    return {{"sweeps", context.state.history(root.empty() ? rule : os::real_path(root), limit)}};
}

Json policy(Context& context, const Call& call) {
    Params params(call.params);
    const Selection selection(params);
    params.finish();

    const Config config = context.config.read();
    Json result = visit_each(context, config, selection.choose(context, config), call.halt,
                             [](std::size_t, const Chosen&, const gc::Target& target) {
                                 return Json{{"settings", settings_json(target.settings())}};
                             });
    const Schedule schedule = combine(context.schedule_flag, config.schedule.value);
    result["settings"] =
        settings_json({{"schedule", std::string(token(schedule)),
                        schedule == config.schedule.value ? config.schedule.source : "awagcd --schedule"},
                       {"interval", gc::format_duration(config.interval.value), config.interval.source}});
    return result;
}

} // namespace awagc::service
