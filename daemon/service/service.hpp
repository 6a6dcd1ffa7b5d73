#pragma once

#include "daemon/service/enroller.hpp"
#include "daemon/service/follower.hpp"
#include "daemon/service/methods/selector.hpp"
#include "daemon/service/outcome_recorder.hpp"
#include "daemon/service/overview.hpp"
#include "daemon/service/pending_plans.hpp"
#include "daemon/service/schedule/reclaimer.hpp"

namespace awagc::service {

/// The parts of one daemon, joined together. Each is thread-safe, and is handed only the others that it needs.
struct Service {
    Service(Locations locations, TargetTypes target_types, Storage storage, std::optional<Schedule> schedule_flag);

    /// What a method can ask for, by type.
    auto parts() {
        return std::tie(at, types, database, plans, monitor, finder, selector, recorder, enroller, overview, waiting,
                        reclaimer, follower);
    }

    Locations at;
    TargetTypes types;
    ConfigFile config;
    StateDatabase database;
    EnrolmentTable enrolments{database};
    Timetable timetable{Instant::now(), config.last_valid()->interval.value};
    WaitingTable waiting{join(at.state, "waiting"), database.storage(), config};
    TargetLocks locks;
    gc::TargetCache cache;
    PendingPlans plans;
    TargetMonitor monitor{types, config, enrolments, timetable, waiting};
    TargetFinder finder{at, types, enrolments};
    TargetOpener opener{at, types, enrolments, locks, cache, waiting};
    Selector selector{types, config, finder, opener};
    OutcomeRecorder recorder{types, database, enrolments, monitor};
    Enroller enroller{enrolments, timetable, monitor, opener, locks};
    Follower follower{types, config, enrolments, finder, opener, enroller};
    Overview overview{at, types, config, database, enrolments, monitor, cache, waiting};
    Reclaimer reclaimer{config, database, enrolments, timetable, waiting, monitor};
};

} // namespace awagc::service
