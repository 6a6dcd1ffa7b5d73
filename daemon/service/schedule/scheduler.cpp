#include "daemon/service/schedule/scheduler.hpp"

#include "base/text.hpp"
#include "daemon/os/deadline.hpp"
#include "daemon/os/platform.hpp"
#include "daemon/service/service.hpp"

#include <spdlog/spdlog.h>

namespace awagc::service {
namespace {

using namespace std::chrono_literals;

/// How soon an edit to the config, or a run missed in sleep, is noticed. It costs a few calls of `stat`.
constexpr Duration longest_wait = 5s;
/// How often runs that are under way are looked at.
constexpr Duration watch_period = 50ms;
/// Two, so that one long run does not make the others late.
constexpr std::size_t busy_run_limit = 2;
/// What the runs of one round share is read anew after this long.
constexpr Duration longest_round = 10s;

} // namespace

Scheduler::Scheduler(Service& service, const os::Halt& shutdown, std::function<bool()> may_run)
    : service_(service), shutdown_(shutdown), may_run_(std::move(may_run)),
      run_{service.config,  service.enrolments, service.timetable, service.locks,
           service.monitor, service.opener,     service.recorder} {
    service_.timetable.changed = [this] { wake(); };
    for (const std::string& warning : service_.database.warnings()) service_.monitor.tell(warning);
    thread_ = std::thread(&Scheduler::work, this);
}

Scheduler::~Scheduler() {
    wake();
    thread_.join();
}

void Scheduler::wake() {
    const std::scoped_lock lock(mutex_);
    wake_pending_ = true;
    woken_.notify_one();
}

void Scheduler::work() {
    while (shutdown_.cause() == os::Cause::none) {
        const Duration wait = tick();
        std::unique_lock lock(mutex_);
        woken_.wait_for(lock, wait, [this] { return wake_pending_; });
        wake_pending_ = false;
    }
}

Duration Scheduler::tick() {
    if (!service_.config.is_current() || service_.config.problem()) service_.config.refresh();
    if (!may_run_()) return longest_wait;
    const Holders holders = service_.locks.holders();
    watch(holders);
    const Timetable::Next next = service_.timetable.next(Instant::now());
    if (!service_.config.problem()) start_due(next.due, holders);
    if (Stopwatch::now() >= next_housekeeping_) keep_house();

    const std::scoped_lock lock(mutex_);
    const bool is_idle = std::ranges::all_of(running_, [&](const std::string& key) { return stalled_.contains(key); });
    if (is_idle && round_) {
        round_.reset();
        os::release_free_memory();
    }
    return std::min(next.wait, is_idle ? longest_wait : watch_period);
}

void Scheduler::keep_house() {
    next_housekeeping_ =
        Stopwatch::now() + std::min(longest_wait, service_.config.last_valid()->interval.value) - watch_period;
    service_.monitor.remind();
    start(chores_, "state", [this] {
        service_.database.keep();
        service_.waiting.keep();
    });
    if (service_.config.problem()) return;
    for (const auto& [mount, places] : service_.reclaimer.places_by_mount()) {
        start(chores_, mount, [this, its = places] { service_.reclaimer.tend(its, shutdown_); });
    }
    for (const Followed& followed : service_.enrolments.followed()) {
        if (!followed.is_due(wall_clock())) continue;
        start(chores_, "following " + followed.folder,
              [this, followed] { service_.follower.catch_up(followed, shutdown_); });
    }
}

void Scheduler::watch(const Holders& holders) {
    for (const auto& [key, holder] : holders) {
        const auto own_schedule = service_.enrolments.status(holder.id).own_schedule;
        const bool may_sweep =
            !service_.config.problem() && service_.monitor.schedule_given(own_schedule) == Schedule::automatic;
        if (!may_sweep) service_.locks.stop_unreviewed(holder.id);
        if (holder.silence < stall_limit || !stalled_.emplace(key, holder.id).second) continue;
        const Blocker stall{wall_clock() - holder.silence, std::nullopt, os::no_answer_from(holder.id.root).what()};
        service_.monitor.change(holder.id, [&](TargetStatus& status) { status.stalled = stall; });
    }
    std::erase_if(stalled_, [&](const auto& stalled) {
        const auto holder = holders.find(stalled.first);
        if (holder != holders.end() && holder->second.silence >= stall_limit) return false;
        service_.monitor.change(stalled.second, [](TargetStatus& status) { status.stalled.reset(); });
        return true;
    });
}

void Scheduler::start_due(const std::vector<std::string>& due, const Holders& holders) {
    // A run that has gone quiet may be stuck, so it makes room for two more: many stuck ones are then soon passed.
    std::size_t room = busy_run_limit;
    for (const auto& [key, holder] : holders) {
        if (holder.silence >= 2 * watch_period) room += stalled_.contains(key) ? 1 : 2;
    }
    for (const std::string& key : due) {

        const auto enrolment = service_.enrolments.find(key);
        std::unique_lock lock(mutex_);
        if (running_.size() >= room) return;
        if (!enrolment || running_.contains(key) || stalled_.contains(key)) continue;
        lock.unlock();
        // Its run may have ended since the list was made.
        if (const Instant now = Instant::now(); service_.timetable.due_at(key, now) != now.wall) continue;
        if (!round_ || Stopwatch::now() - round_began_ > longest_round) {
            round_ = service_.opener.round_of(service_.enrolments.specs());
            round_began_ = Stopwatch::now();
        }
        start(running_, key, [this, enrolment, round = round_] { run_(enrolment->id, *round, shutdown_); });
    }
}

void Scheduler::start(std::set<std::string>& under_way, const std::string& key, std::function<void()> task) {
    const std::scoped_lock lock(mutex_);
    if (!under_way.insert(key).second) return;
    workers_.start([this, &under_way, key, task = std::move(task)] {
        try {
            task();
        } catch (const os::Halted&) { // NOLINT(bugprone-empty-catch): the daemon is stopping
        } catch (const std::exception& problem) {
            spdlog::warn("{}: {}", inert(key), inert(problem.what()));
        }
        const std::scoped_lock ended(mutex_);
        under_way.erase(key);
        wake_pending_ = true;
        woken_.notify_one();
    });
}

} // namespace awagc::service
