#include "daemon/service/timetable.hpp"

#include "daemon/os/clock.hpp"

#include <algorithm>

namespace awagc::service {
namespace {

using namespace std::chrono_literals;

constexpr Duration start_delay = 3s;
/// Doubles with each blocked run, up to the interval.
constexpr Duration first_retry = 5s;
/// Slewing moves both clocks alike, so any difference is a step; this only allows for reading them apart.
constexpr Duration step_tolerance = 10s;
/// Keeps sums of times from overflowing.
constexpr Duration longest_interval = std::chrono::years(10);

} // namespace

Instant Instant::now() { return {.wall = wall_clock(), .uptime = os::uptime()}; }

void Timetable::set_interval(Duration interval) {
    const std::scoped_lock lock(mutex_);
    interval_ = interval;
}

void Timetable::add(const std::string& key, Time last_run, Instant now) {
    const std::scoped_lock lock(mutex_);
    rows_[key] = {.last_run = now.uptime - std::max(now.wall - last_run, Duration::zero())};
}

void Timetable::remove(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    rows_.erase(key);
}

void Timetable::ran(const std::string& key, Run run, Instant now) {
    const std::scoped_lock lock(mutex_);
    const auto found = rows_.find(key);
    if (found == rows_.end()) return;
    found->second = {.last_run = now.uptime, .blocked_runs = run == Run::done ? 0 : found->second.blocked_runs + 1};
}

Duration Timetable::due(const Row& row) const {
    const Duration interval = std::min(interval_, longest_interval);
    Duration pause = interval;
    if (row.blocked_runs > 0) pause = std::min(interval, first_retry * (1 << std::min(row.blocked_runs - 1, 20)));
    const Duration earliest = stepped_ ? *stepped_ + interval : started_ + std::min(start_delay, interval);
    return std::max(row.last_run + pause, earliest);
}

std::optional<Timetable::Next> Timetable::next(Instant now) {
    const std::scoped_lock lock(mutex_);
    const Duration drift = (now.wall - last_seen_.wall) - (now.uptime - last_seen_.uptime);
    if (std::chrono::abs(drift) > step_tolerance) stepped_ = now.uptime;
    last_seen_ = now;
    const auto first = std::ranges::min_element(rows_, {}, [&](const auto& row) { return due(row.second); });
    if (first == rows_.end()) return std::nullopt;
    return Next{.key = first->first, .wait = due(first->second) - now.uptime};
}

std::optional<Time> Timetable::due_at(const std::string& key, Instant now) const {
    const std::scoped_lock lock(mutex_);
    const auto found = rows_.find(key);
    if (found == rows_.end()) return std::nullopt;
    return now.wall + std::max(due(found->second) - now.uptime, Duration::zero());
}

} // namespace awagc::service
