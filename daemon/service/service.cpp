#include "daemon/service/service.hpp"

#include "base/paths.hpp"

namespace awagc::service {

/// Holds what is remembered of 100,000 files in 100 snapshots, with room to spare.
constexpr std::size_t cache_budget = 160 << 20;

Service::Service(Locations locations, TargetTypes target_types, Storage storage, std::optional<Schedule> schedule_flag)
    : at(std::move(locations)), types(std::move(target_types)), config(at, types, schedule_flag),
      database(join(at.state, "state.sqlite"), storage), cache(cache_budget) {
    config.changed = [this] {
        timetable.set_interval(config.last_valid()->interval.value);
        monitor.config_changed();
    };
    for (const TargetId& id : enrolments.ids()) {
        timetable.add(id.key(), enrolments.status(id).visited_at.value_or(Time()), Instant::now());
    }
}

} // namespace awagc::service
