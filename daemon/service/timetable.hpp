#pragma once

#include "proto/time.hpp"

#include <map>
#include <mutex>

namespace awagc::service {

/// Both clocks, read together.
struct Instant {
    Time wall;
    /// Never steps, and runs on while the machine sleeps.
    Duration uptime;

    static Instant now();
};

/// When each enrolled target is due. It reads no clock itself. Thread-safe.
class Timetable {
public:
    enum class Run : std::uint8_t { done, blocked_by_writer };

    /// Nothing is due for a moment after `start`, so that the request which started the daemon goes first.
    Timetable(Instant start, Duration interval) : interval_(interval), started_(start.uptime), last_seen_(start) {}

    void set_interval(Duration interval);
    /// Adds a target, or starts its interval anew.
    void add(const std::string& key, Time last_run, Instant now);
    void remove(const std::string& key);
    void ran(const std::string& key, Run run, Instant now);

    struct Next {
        std::string key;
        /// Zero or less if it is due.
        Duration wait;
    };
    /// Nothing if there are no targets. This is where a step of the wall clock is noticed.
    std::optional<Next> next(Instant now);
    [[nodiscard]] std::optional<Time> due_at(const std::string& key, Instant now) const;

private:
    struct Row {
        Duration last_run{};
        int blocked_runs = 0;
    };
    [[nodiscard]] Duration due(const Row& row) const;

    mutable std::mutex mutex_;
    std::map<std::string, Row> rows_;
    Duration interval_;
    Duration started_;
    Instant last_seen_;
    std::optional<Duration> stepped_;
};

} // namespace awagc::service
