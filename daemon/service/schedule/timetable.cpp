#include "daemon/service/schedule/timetable.hpp"

#include "daemon/os/platform.hpp"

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

void Timetable::change(const std::function<void()>& edit) {
    std::unique_lock lock(mutex_);
    edit();
    lock.unlock();
    changed();
}

void Timetable::set_interval(Duration interval) {
    change([&] { interval_ = interval; });
}

void Timetable::add(const std::string& key, Time last_run, Instant now) {
    const Duration ago = std::max(now.wall - last_run, Duration::zero());
    change([&] { rows_[key] = {.last_run = now.uptime - ago, .last_run_by_wall = last_run}; });
}

void Timetable::remove(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    rows_.erase(key);
}

void Timetable::hurry(const std::string& key) {
    change([&] {
        if (const auto found = rows_.find(key); found != rows_.end()) found->second.hurried = !found->second.doubted;
    });
}

void Timetable::ran(const std::string& key, Run run, Instant now) {
    const std::scoped_lock lock(mutex_);
    const auto found = rows_.find(key);
    if (found == rows_.end()) return;
    Row& row = found->second;
    const bool doubted = follows_gap(row, now);
    row = {.last_run = now.uptime,
           .last_run_by_wall = now.wall,
           .blocked_runs = run == Run::done || doubted ? 0 : row.blocked_runs + 1,
           .doubted = doubted};
}

bool Timetable::follows_gap(const Row& row, Instant now) const {
    const Duration usual = std::min(interval_, longest_interval) + std::chrono::days(1);
    return !row.doubted && now.wall - row.last_run_by_wall > std::max(longest_trusted_gap, usual);
}

bool Timetable::trusts_clock(const std::string& key, Instant now) const {
    const std::scoped_lock lock(mutex_);
    const auto found = rows_.find(key);
    return found != rows_.end() && !follows_gap(found->second, now);
}

Duration Timetable::due(const Row& row) const {
    const Duration interval = std::min(interval_, longest_interval);
    Duration pause = row.hurried ? Duration() : interval;
    if (row.blocked_runs > 0) pause = std::min(interval, first_retry * (1 << std::min(row.blocked_runs - 1, 20)));
    const Duration earliest = row.stepped ? *row.stepped + interval : started_ + std::min(start_delay, interval);
    return std::max(row.last_run + pause, earliest);
}

Timetable::Next Timetable::next(Instant now) {
    const std::scoped_lock lock(mutex_);
    const Duration drift = (now.wall - last_seen_.wall) - (now.uptime - last_seen_.uptime);
    last_seen_ = now;
    Next next;
    for (auto& [key, row] : rows_) {
        if (std::chrono::abs(drift) > step_tolerance && !row.stepped) row.stepped = now.uptime;
        const Duration wait = due(row) - now.uptime;
        if (wait <= Duration::zero()) next.due.push_back(key);
        if (wait > Duration::zero()) next.wait = std::min(next.wait, wait);
    }
    return next;
}

std::optional<Time> Timetable::due_at(const std::string& key, Instant now) const {
    const std::scoped_lock lock(mutex_);
    const auto found = rows_.find(key);
    if (found == rows_.end()) return std::nullopt;
    return now.wall + std::max(due(found->second) - now.uptime, Duration::zero());
}

} // namespace awagc::service
