#include "daemon/service/context.hpp"

#include "proto/json.hpp"
#include "proto/paths.hpp"
#include "proto/rpc.hpp"
#include "proto/text.hpp"

#include <spdlog/spdlog.h>

namespace awagc::service {
namespace {

/// Holds a store of 100,000 files and 100 checkpoints, with room to spare.
constexpr std::size_t memory_budget = 160 << 20;

void config_changed(Context& context) {
    const ConfigFile::Gist gist = context.config.gist();
    spdlog::info("the config has changed{}", gist.problem.empty() ? "" : ", and is invalid: " + inert(gist.problem));
    context.timetable.set_interval(gist.interval);
    context.reschedule();
    context.announce("config", {{"config_error", gist.problem.empty() ? Json() : Json(gist.problem)}});
}

} // namespace

Context::Context(Locations locations, Storage storage, Schedule flag)
    : at(std::move(locations)), schedule_flag(flag), memory(memory_budget),
      config(at.config, at.home, [this] { config_changed(*this); }), state(join(at.state, "state.sqlite"), storage),
      timetable(Instant::now(), config.gist().interval) {
    config.refresh();
    timetable.set_interval(config.gist().interval);
    for (const Enrolment& enrolment : roster.enrolments()) {
        const std::string key = enrolment.address.key();
        timetable.add(key, roster.standing(key).visited.value_or(Time()), Instant::now());
    }
}

Schedule Context::schedule_of(const Enrolment& enrolment) const {
    const Schedule general = combine(schedule_flag, config.gist().schedule);
    if (enrolment.address.type != Type::agents || !enrolment.options.environment) return general;
    const auto own = lookup(*enrolment.options.environment, agents::schedule_variable);
    return combine(general, schedule_named(own.value_or("")));
}

Json Context::describe(const Address& address) const {
    const auto enrolment = roster.enrolment(address.key());
    Json target = address.json();
    target["enrolled"] = enrolment.has_value();
    if (enrolment) target["flags"] = enrolment->flags();
    target["schedule"] = token(enrolment ? schedule_of(*enrolment) : Schedule::manual);
    target["next_run_at"] = time_json(timetable.due_at(address.key(), Instant::now()));
    target.update(roster.standing(address.key()).json());
    return target;
}

void Context::announce(std::string_view event, const Json& details) const {
    Json params{{"event", event}, {"time", time_json(wall_clock())}};
    params.update(details);
    publish(rpc::notification("event", params));
}

} // namespace awagc::service
