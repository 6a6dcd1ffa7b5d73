#pragma once

#include "base/time.hpp"

#include <functional>
#include <map>
#include <mutex>
#include <vector>

namespace awagc::service {

/// Longer than most machines are switched off, and shorter than most wrong clocks are wrong.
constexpr Duration longest_trusted_gap = std::chrono::weeks(1);

/// Both clocks, read together.
struct Instant {
    Time wall;
    /// Never steps, and runs on while the machine sleeps.
    Duration uptime;

    static Instant now();
};

/// When each of the schedule's tasks is due, by its key. It reads no clock itself. Thread-safe.
class Timetable {
public:
    enum class Run : std::uint8_t { done, blocked_by_writer };

    /// Nothing is due for a moment after `start`, so that the request which started the daemon goes first.
    Timetable(Instant start, Duration interval) : interval_(interval), started_(start.uptime), last_seen_(start) {}

    void set_interval(Duration interval);
    /// Adds a task, or starts its interval anew.
    void add(const std::string& key, Time last_run, Instant now);
    void remove(const std::string& key);
    /// Makes a task due now, unless it is waiting for the clock to be set.
    void hurry(const std::string& key);
    void ran(const std::string& key, Run run, Instant now);

    /// Whether the run that begins now may delete. After a gap of more than a week the clock may be wrong, so one
    /// run only looks, and the next comes an interval later.
    [[nodiscard]] bool trusts_clock(const std::string& key, Instant now) const;

    struct Next {
        std::vector<std::string> due;
        /// Until the next of the others is due.
        Duration wait = Duration::max();
    };
    /// This is where a step of the wall clock is noticed.
    Next next(Instant now);
    [[nodiscard]] std::optional<Time> due_at(const std::string& key, Instant now) const;

    /// Called when something may be due sooner than `next` said. Set before the first job.
    std::function<void()> changed = [] {};

private:
    struct Row {
        Duration last_run{};
        Time last_run_by_wall;
        int blocked_runs = 0;
        bool hurried = false;
        /// The last run only looked.
        bool doubted = false;
        /// The first step of the wall clock since the last run. Later ones cost no more, or it might never run.
        std::optional<Duration> stepped;
    };
    void change(const std::function<void()>& edit);
    [[nodiscard]] Duration due(const Row& row) const;
    [[nodiscard]] bool follows_gap(const Row& row, Instant now) const;

    mutable std::mutex mutex_;
    std::map<std::string, Row> rows_;
    Duration interval_;
    Duration started_;
    Instant last_seen_;
};

} // namespace awagc::service
