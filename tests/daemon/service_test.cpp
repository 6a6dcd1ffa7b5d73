#include "daemon/service/offers.hpp"
#include "daemon/service/state.hpp"
#include "daemon/service/timetable.hpp"
#include "proto/json.hpp"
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
    Duration wait() { return table.next(now).value_or(Timetable::Next{.wait = Duration::max()}).wait; }
};

} // namespace

TEST_CASE_FIXTURE(OnFakeClock, "a target is due an interval after its last run") {
    CHECK_FALSE(table.next(now));
    table.add("a", now.wall, now);
    pass(20min);
    CHECK(wait() == 40min);
    CHECK(table.due_at("a", now) == now.wall + 40min);
    table.set_interval(10min);
    CHECK(wait() <= 0s);
    table.remove("a");
    CHECK_FALSE(table.next(now));
}

TEST_CASE_FIXTURE(OnFakeClock, "runs missed through downtime or sleep happen once, soon after") {
    table.add("a", now.wall - 500h, now);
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
    for (const Duration step : {9000h, -9000h}) {
        pass(1h);
        now.wall += step;
        CHECK(wait() == 1h);
    }
    pass(1h);
    CHECK(wait() == 0s);
}

TEST_CASE("a plan's id is good once, and for an hour") {
    Offers offers;
    const std::string used = offers.add({}, Time());
    const std::string late = offers.add({}, Time());
    CHECK_NOTHROW(offers.take(used, Time(59min)));
    CHECK_THROWS_AS(offers.take(used, Time(59min)), Failure);
    CHECK_THROWS_AS(offers.take(late, Time(61min)), Failure);
}

TEST_CASE("the history keeps the newest sweeps that fit") {
    const test::Scratch scratch;
    State state(scratch.path("state.sqlite"), Storage::stored);
    for (int number = 0; number < 1003; ++number) state.record({}, number);
    CHECK(state.history("", 9999).size() == 1000);
    CHECK(state.history("", 1).at(0) == 1002);
    for (int number = 0; number < 20; ++number) state.record({}, std::string(1 << 20, 'x'));
    CHECK(state.history("", 9999).size() == 16);
}

} // namespace awagc::service
