#pragma once

#include "daemon/gc/memory.hpp"
#include "daemon/service/config.hpp"
#include "daemon/service/offers.hpp"
#include "daemon/service/roster.hpp"
#include "daemon/service/timetable.hpp"
#include "daemon/service/turns.hpp"
#include "proto/locations.hpp"

namespace awagc::service {

/// What the jobs of one daemon share. Every member is thread-safe, or is set before the first job.
struct Context {
    Context(Locations locations, Storage storage, Schedule flag);

    /// Whether the schedule sweeps this target, or only plans it.
    [[nodiscard]] Schedule schedule_of(const Enrolment& enrolment) const;
    /// A target as `status` and events show it.
    [[nodiscard]] Json describe(const Address& address) const;
    /// Tells the subscribers.
    void announce(std::string_view event, const Json& details) const;

    Locations at;
    Schedule schedule_flag;
    Time started = wall_clock();
    /// Takes an event's line.
    std::function<void(std::string)> publish = [](const std::string&) {};
    /// Makes the scheduler look at the timetable again.
    std::function<void()> reschedule = [] {};

    gc::Memory memory;
    Turns turns;
    Offers offers;
    ConfigFile config;
    State state;
    Roster roster{state};
    Timetable timetable;
};

} // namespace awagc::service
