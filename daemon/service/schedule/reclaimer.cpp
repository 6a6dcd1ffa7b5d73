#include "daemon/service/schedule/reclaimer.hpp"

#include "base/quantities.hpp"
#include "daemon/os/platform.hpp"

#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

namespace awagc::service {

std::map<std::string, Reclaimer::Places> Reclaimer::places_by_mount() const {
    std::map<std::string, Places> all;
    const auto bases = waiting_.bases();
    const auto enrolled = enrolments_.ids();
    if (bases.empty() && enrolled.empty()) return all;
    std::set<std::string> mounts;
    for (const os::Mount& mount : os::mounts()) mounts.insert(mount.path);
    const auto places_of = [&](std::string path) -> Places& {
        while (path.size() > 1 && !mounts.contains(path)) path = parent_of(path);
        return all.try_emplace(path, Places{path}).first->second;
    };
    for (const std::string& base : bases) places_of(base).bases.push_back(base);
    for (const TargetId& id : enrolled) places_of(id.root).enrolled.push_back(id);
    return all;
}

std::vector<HeldBatch> Reclaimer::batches_in(const Places& places) const {
    auto batches = waiting_.all();
    std::erase_if(batches,
                  [&](const HeldBatch& batch) { return !std::ranges::binary_search(places.bases, batch.base); });
    return batches;
}

void Reclaimer::tend(const Places& places, const os::Halt& halt) {
    std::unique_lock lock(mutex_);
    Memory& memory = memories_[places.mount];
    lock.unlock();
    const auto config = config_.last_valid();
    if (memory.next_reading <= os::uptime()) {
        memory.next_reading = os::uptime() + std::min<Duration>(config->interval.value, std::chrono::hours(1));
        for (const std::string& base : places.bases) {
            try {
                if (const auto folder = os::Dir::open(base)) gc::tidy_own_folder(*folder, halt);
            } catch (const Failure& failure) {
                spdlog::warn("{}", inert(failure.what()));
            }
            waiting_.read(base);
        }
    }
    free_expired(places, *config, memory, halt);
    make_room(places, *config, memory, halt);
}

void Reclaimer::free_expired(const Places& places, const Config& config, Memory& memory, const os::Halt& halt) {
    const Time now = wall_clock();
    auto due = batches_in(places);
    std::erase_if(due, [&](const HeldBatch& batch) { return config.end_of(batch.header) > now; });
    // As for the schedule, after a long gap the clock may be wrong, and gets an interval in which to be set.
    if (std::ranges::any_of(
            due, [&](const HeldBatch& batch) { return config.end_of(batch.header) < now - longest_trusted_gap; })) {
        if (!memory.doubted_since) memory.doubted_since = os::uptime();
        if (os::uptime() - *memory.doubted_since < config.interval.value) return;
    }
    memory.doubted_since.reset();
    for (const HeldBatch& batch : due) free_or_log(batch, std::nullopt, halt);
}

void Reclaimer::make_room(const Places& places, const Config& config, Memory& memory, const os::Halt& halt) {
    const MinFree& min_free = config.min_free.value;
    const auto is_short = [&](const std::string& path) {
        const auto space = os::free_space_at(path);
        return space && min_free.is_missed(*space);
    };
    if (min_free.text() == "off") return;
    for (const HeldBatch& batch : batches_in(places)) {
        if (!is_short(batch.base)) break;
        free_or_log(batch, "min_free", halt);
    }
    if (places.enrolled.empty() || !is_short(places.mount)) {
        // A disk that hovers around the limit is not reported anew at each crossing.
        if (memory.hurried_at < wall_clock() - config.interval.value)
            memory = {memory.next_reading, memory.doubted_since};
        return;
    }
    if (!memory.hurried_at) {
        memory.hurried_at = wall_clock();
        spdlog::warn("{} has less than min_free, so its targets run now", inert(places.mount));
        for (const TargetId& id : places.enrolled) timetable_.hurry(id.key());
    }
    const auto has_run = [&](const TargetId& id) {
        const TargetStatus status = enrolments_.status(id);
        return status.visited_at >= memory.hurried_at || status.stalled;
    };
    if (!std::ranges::all_of(places.enrolled, has_run) || !batches_in(places).empty() ||
        std::exchange(memory.has_told, true))
        return;
    monitor_.tell(fmt::format(
        "the disk at {} has {} free, which is less than min_free ({}), and the schedule can free no more. {}"
        "`awagc-client scan` shows what else there is.",
        places.mount, byte_size(os::free_space_at(places.mount).value_or(os::FreeSpace()).available), min_free.text(),
        what_holds_the_space(places)));
}

std::string Reclaimer::what_holds_the_space(const Places& places) const {
    constexpr std::size_t named_limit = 3;
    std::multimap<std::uint64_t, std::string, std::greater<>> by_size;
    for (const TargetId& id : places.enrolled) by_size.emplace(enrolments_.status(id).disk_bytes, id.title());
    std::vector<std::string> largest;
    for (const auto& [bytes, title] : by_size) {
        if (bytes > 0 && largest.size() < named_limit)
            largest.push_back(fmt::format("{} ({})", title, byte_size(bytes)));
    }
    return largest.empty() ? "" : fmt::format("The largest targets: {}. ", fmt::join(largest, ", "));
}

void Reclaimer::free_or_log(const HeldBatch& held, const std::optional<std::string>& by, const os::Halt& halt) {
    try {
        os::run_at(by ? os::Priority::courteous : os::Priority::background, [&] { free(held, by, halt); });
    } catch (const Failure& failure) {
        spdlog::warn("{}", inert(failure.what()));
    }
}

bool Reclaimer::free(const HeldBatch& held, const std::optional<std::string>& by, const os::Halt& halt) {
    auto batch = held.open();
    const bool is_ours = batch && batch->claim();
    try {
        if (is_ours) batch->discard(halt);
    } catch (const std::exception&) {
        waiting_.read(held.base);
        throw;
    }
    waiting_.read(held.base);
    if (!is_ours) return false;
    const TargetId id = held.target();
    spdlog::info("{}: freed what sweep {} held ({} bytes){}", inert(id.title()), inert(held.header.sweep_id),
                 held.header.disk_bytes, by ? ", early, by " + inert(*by) : "");
    try {
        if (by && database_.storage() == Storage::stored)
            database_.record_freed(held.header.sweep_id, id, {wall_clock(), *by});
    } catch (const Failure& failure) {
        spdlog::warn("{}", inert(failure.what()));
    }
    monitor_.announce({.event = proto::EventType::freed, .target = monitor_.describe(id), .by = by});
    return true;
}

} // namespace awagc::service
