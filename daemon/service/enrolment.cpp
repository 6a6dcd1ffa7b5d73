#include "daemon/service/enrolment.hpp"

#include "daemon/service/params.hpp"
#include "proto/json.hpp"

#include <fmt/core.h>

namespace awagc::service {
namespace {

using gc::Setting;

std::optional<Time> time_in(const Json& value) {
    return value.is_null() ? std::nullopt : parse_rfc3339(value.get_ref<const std::string&>());
}

} // namespace

Json time_json(std::optional<Time> time) { return time ? Json(format_rfc3339(*time)) : Json(); }

std::string Enrolment::tightened_by(const std::vector<Setting>& settings) const {
    for (const Setting& now : settings) {
        const auto then = std::ranges::find(policy, now.name, &Setting::name);
        if (then == policy.end()) continue;
        if ((now.role == Setting::Role::retention && now.keeps < then->keeps) ||
            (now.role == Setting::Role::scope && now.value != then->value)) {
            return fmt::format("{} is {} ({}), but was {}", now.name, now.value, now.source, then->value);
        }
    }
    return {};
}

bool Enrolment::raise(const std::vector<Setting>& settings) {
    bool changed = false;
    for (const Setting& now : settings) {
        const auto then = std::ranges::find(policy, now.name, &Setting::name);
        if (then == policy.end() || now.keeps <= then->keeps) continue;
        *then = now;
        changed = true;
    }
    return changed;
}

bool Enrolment::lengthen(const Environment& environment, const std::vector<Setting>& settings) {
    if (!options.environment) return false;
    Environment& recorded = *options.environment;
    bool changed = false;
    for (const Setting& now : settings) {
        const auto then = std::ranges::find(policy, now.name, &Setting::name);
        const auto value = lookup(environment, now.variable);
        if (then == policy.end() || now.keeps <= then->keeps || value == lookup(recorded, now.variable)) continue;
        recorded.erase(now.variable);
        if (value) recorded.emplace(now.variable, *value);
        *then = now;
        changed = true;
    }
    return changed;
}

Json Enrolment::json() const {
    Json stored = address.json();
    stored["options"] = flags();
    if (options.environment) stored["options"]["env"] = *options.environment;
    stored["policy"] = Json::array();
    for (const Setting& setting : policy) {
        stored["policy"].push_back({{"name", setting.name}, {"value", setting.value}, {"keeps", setting.keeps}});
    }
    return stored;
}

Enrolment Enrolment::from(const Json& stored) {
    const auto type = type_named(stored.at("type").get<std::string>());
    if (!type) throw Failure(Exit::damaged, "an enrolled target is of an unknown type");
    Params params(stored.at("options"));
    Enrolment enrolment{{{*type, stored.at("root"), stored.value("name", "")}, params.options()}};
    params.finish();
    for (const Json& setting : stored.at("policy")) {
        enrolment.policy.push_back(
            {.name = setting.at("name"), .value = setting.at("value"), .keeps = setting.at("keeps")});
    }
    return enrolment;
}

void Standing::block(Obstacle obstacle) {
    if (blocked) obstacle.since = blocked->since;
    blocked = std::move(obstacle);
}

Json Standing::json() const {
    Json object{{"reclaimable_count", reclaimable_count}, {"reclaimable_disk_bytes", reclaimable_disk_bytes},
                {"planned_at", time_json(planned)},       {"swept_at", time_json(swept)},
                {"visited_at", time_json(visited)},       {"blocked", nullptr}};
    if (blocked) {
        object["blocked"] = {{"since", time_json(blocked->since)},
                             {"reason", blocked->reason.empty() ? Json() : Json(blocked->reason)},
                             {"message", blocked->message},
                             {"schedule_only", blocked->schedule_only}};
    }
    return object;
}

Standing Standing::from(const Json& stored) {
    Standing standing{.reclaimable_count = stored.at("reclaimable_count"),
                      .reclaimable_disk_bytes = stored.at("reclaimable_disk_bytes"),
                      .planned = time_in(stored.at("planned_at")),
                      .swept = time_in(stored.at("swept_at")),
                      .visited = time_in(stored.at("visited_at"))};
    if (const Json& blocked = stored.at("blocked"); !blocked.is_null()) {
        standing.blocked = {.since = time_in(blocked.at("since")).value_or(Time()),
                            .reason = blocked.at("reason").is_null() ? "" : blocked.at("reason"),
                            .message = blocked.at("message"),
                            .schedule_only = blocked.at("schedule_only")};
    }
    return standing;
}

} // namespace awagc::service
