#include "daemon/service/pending_plans.hpp"
#include "daemon/service/schedule/timetable.hpp"
#include "daemon/service/state/database.hpp"
#include "tests/support/scratch.hpp"

#include <doctest/doctest.h>

namespace awagc::service {

using namespace std::chrono_literals;

namespace {

/// A timetable on a clock that moves only when it is told to.
struct OnFakeClock {
    Instant now{.wall = Time(1'000'000h), .uptime = 100h};
    Timetable table{now, 1h};

    void pass(Duration time) { now = {now.wall + time, now.uptime + time}; }
    Duration wait() {
        const Timetable::Next next = table.next(now);
        return next.due.empty() ? next.wait : 0s;
    }
};

} // namespace

TEST_CASE_FIXTURE(OnFakeClock, "a target is due an interval after its last run") {
    CHECK(wait() == Duration::max());
    table.add("a", now.wall, now);
    pass(20min);
    CHECK(wait() == 40min);
    CHECK(table.due_at("a", now) == now.wall + 40min);
    table.set_interval(10min);
    CHECK(wait() <= 0s);
    table.remove("a");
    CHECK(wait() == Duration::max());
}

TEST_CASE_FIXTURE(OnFakeClock, "runs missed through downtime or sleep happen once, soon after") {
    table.add("a", now.wall - 100h, now);
    CHECK(wait() == 3s);
    pass(3s);
    table.ran("a", Timetable::Run::done, now);
    CHECK(wait() == 1h);
    pass(50h);
    CHECK(wait() <= 0s);
    table.ran("a", Timetable::Run::done, now);
    CHECK(wait() == 1h);
}

TEST_CASE_FIXTURE(OnFakeClock, "a blocked target is tried again with back-off, up to the interval") {
    table.add("a", now.wall, now);
    for (Duration expected = 5s; expected < 10000h; expected *= 2) {
        table.ran("a", Timetable::Run::blocked_by_writer, now);
        CHECK(wait() == std::min<Duration>(expected, 1h));
    }
    table.ran("a", Timetable::Run::done, now);
    table.ran("a", Timetable::Run::blocked_by_writer, now);
    CHECK(wait() == 5s);
}

TEST_CASE_FIXTURE(OnFakeClock, "a step of the wall clock costs one interval, either way") {
    table.add("a", now.wall, now);
    for (const Duration step : {90h, -90h}) {
        pass(1h);
        now.wall += step;
        CHECK(wait() == 1h);
        pass(1h);
        CHECK(wait() == 0s);
        table.ran("a", Timetable::Run::done, now);
    }
}

TEST_CASE_FIXTURE(OnFakeClock, "a clock that steps more often than the interval still lets a target run") {
    table.add("a", now.wall, now);
    for (Duration waited{}; wait() > 0s; waited += 10min) {
        REQUIRE(waited < 2h);
        pass(10min);
        now.wall += 5h;
    }
    CHECK(table.trusts_clock("a", now));
}

TEST_CASE_FIXTURE(OnFakeClock,
                  "after a gap of more than a week one run only looks, and the next comes an interval later") {
    table.add("a", now.wall - 400 * 24h, now);
    CHECK_FALSE(table.trusts_clock("a", now));
    table.ran("a", Timetable::Run::blocked_by_writer, now);
    table.hurry("a");
    CHECK(wait() == 1h);
    pass(400 * 24h);
    CHECK(table.trusts_clock("a", now));
}

TEST_CASE("a plan's id is good once, and for an hour") {
    PendingPlans plans;
    const std::string used = plans.add({}, Time());
    const std::string late = plans.add({}, Time());
    CHECK_NOTHROW(plans.take(used, Time(59min)));
    CHECK_THROWS_AS(plans.take(used, Time(59min)), Failure);
    CHECK_THROWS_AS(plans.take(late, Time(61min)), Failure);
}

TEST_CASE("the history keeps the newest sweeps that fit") {
    const test::Scratch scratch;
    StateDatabase database(scratch.path("state.sqlite"), Storage::stored);
    const auto sweepers = [&] {
        std::vector<std::string> names;
        database.each_sweep({}, [&](const SweepRecord& sweep) { return !names.emplace_back(sweep.by).empty(); });
        return names;
    };
    for (int number = 0; number < 1003; ++number) database.record({.by = std::to_string(number)});
    CHECK(sweepers().size() == 1000);
    CHECK(sweepers().at(0) == "1002");
    for (int number = 0; number < 20; ++number) database.record({.by = std::string(1 << 20, 'x')});
    CHECK(sweepers().size() == 16);
}

} // namespace awagc::service
