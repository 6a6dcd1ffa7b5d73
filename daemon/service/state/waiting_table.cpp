#include "daemon/service/state/waiting_table.hpp"

#include "daemon/os/deadline.hpp"

#include <spdlog/spdlog.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace awagc::service {
namespace {

/// How long a base that is not there, as on a disk that is unplugged, is still looked for.
constexpr std::chrono::days absence_limit{60};
/// A sweep that has announced a base makes its batch there long before this.
constexpr std::chrono::minutes announcement_time{1};

std::vector<HeldBatch> oldest_first(std::vector<HeldBatch> batches) {
    std::ranges::stable_sort(batches, {}, [](const HeldBatch& batch) { return batch.header.time; });
    return batches;
}

} // namespace

std::optional<gc::UndoBatch> HeldBatch::open() const {
    const auto folder = os::Dir::open(base);
    return folder ? gc::UndoBatch::open(*folder, name) : std::nullopt;
}

WaitingTable::WaitingTable(std::string folder, Storage storage, const ConfigFile& config)
    : folder_(std::move(folder)), storage_(storage), config_(config) {
    try {
        const auto notes = os::Dir::open(folder_);
        if (!notes) return;
        for (const os::DirEntry& entry : notes->list()) {
            const auto note = entry.type == os::FileType::regular ? notes->file(entry.name) : std::nullopt;
            const std::string base = note ? note->contents(1 << 16) : "";
            if (base.starts_with('/')) bases_[base];
        }
    } catch (const Failure& failure) {
        spdlog::warn("{}", inert(failure.what())); // a base is found again when its target is next swept
    }
}

std::string WaitingTable::note_of(const std::string& base) const {
    return join(folder_, fmt::format("{:016x}", XXH3_64bits(base.data(), base.size())));
}

void WaitingTable::write_note(const std::string& base) const {
    const std::string note = note_of(base);
    if (storage_ == Storage::ephemeral || os::peek(note)) return;
    make_private_folder(folder_);
    if (const auto notes = os::Dir::open(folder_)) notes->replace_file(name_of(note), base);
}

void WaitingTable::remember(const std::string& base) {
    const std::scoped_lock writing(writing_);
    // A state folder on another disk that is full is no reason to free anything; `keep` tries again.
    finds_room([&] { write_note(base); });
    const std::scoped_lock lock(mutex_);
    bases_[base].announced = Stopwatch::now();
}

void WaitingTable::keep() {
    const std::scoped_lock writing(writing_);
    for (const std::string& base : bases()) finds_room([&] { write_note(base); });
}

WaitingTable::Reading WaitingTable::reading_of(const std::string& base) {
    Reading reading;
    const auto attempt = [&](const auto& step) {
        try {
            step();
        } catch (const Failure& failure) {
            reading.problems.emplace_back(failure.what());
        }
    };
    attempt([&] {
        const auto folder = os::Dir::open(base);
        reading.is_absent = !folder;
        if (!folder) return;
        for (const std::string& name : gc::UndoBatch::names_in(*folder)) {
            attempt([&] {
                if (const auto batch = gc::UndoBatch::open(*folder, name))
                    reading.batches.push_back({base, name, batch->header()});
            });
        }
        reading.has_leftovers = gc::has_leftovers(*folder);
    });
    return reading;
}

void WaitingTable::take(const std::string& base, Reading reading) {
    const std::scoped_lock writing(writing_);
    const bool is_needed = !reading.batches.empty() || reading.has_leftovers;
    const auto note = reading.is_absent ? os::peek(note_of(base)) : std::nullopt;
    const bool may_return = note && wall_clock() - note->modified < absence_limit;
    std::unique_lock lock(mutex_);
    if (!is_needed && !bases_.contains(base)) return;
    Base& known = bases_[base];
    if (known.reading && known.reading->began > reading.began) return;
    std::erase_if(by_target_, [&](const auto& entry) { return entry.second->base == base; });
    if (!reading.batches.empty()) known.announced.reset();
    const bool is_expected = known.announced && Stopwatch::now() - *known.announced < announcement_time;
    for (const HeldBatch& batch : known.reading.emplace(std::move(reading)).batches)
        by_target_.emplace(batch.target().key(), &batch);
    if (is_needed || may_return || is_expected) return;
    bases_.erase(base);
    lock.unlock();
    if (storage_ == Storage::stored) ::unlink(note_of(base).c_str());
}

std::vector<std::string> WaitingTable::read(const std::string& base) {
    Reading reading = reading_of(base);
    auto problems = reading.problems;
    take(base, std::move(reading));
    return problems;
}

void WaitingTable::read_unread() {
    std::vector<std::string> unread;
    std::unique_lock lock(mutex_);
    for (const auto& [path, base] : bases_) {
        if (!base.reading) unread.push_back(path);
    }
    lock.unlock();
    read_each(unread);
}

void WaitingTable::read_each(const std::vector<std::string>& bases) {
    auto readings = os::answers_of(bases, [bases](std::size_t index) { return reading_of(bases[index]); });
    for (std::size_t index = 0; auto& reading : readings) {
        if (reading) take(bases[index], std::move(*reading));
        ++index;
    }
}

bool WaitingTable::is_read() const {
    const std::scoped_lock lock(mutex_);
    return std::ranges::all_of(bases_, [](const auto& base) { return base.second.reading || base.second.announced; });
}

bool WaitingTable::empty() const {
    const std::scoped_lock lock(mutex_);
    return std::ranges::all_of(
        bases_, [](const auto& base) { return base.second.reading && base.second.reading->batches.empty(); });
}

std::vector<std::string> WaitingTable::bases() const {
    const std::scoped_lock lock(mutex_);
    std::vector<std::string> paths;
    paths.reserve(bases_.size());
    for (const auto& [path, base] : bases_) paths.push_back(path);
    return paths;
}

std::vector<HeldBatch> WaitingTable::all() const {
    const std::scoped_lock lock(mutex_);
    std::vector<HeldBatch> batches;
    for (const auto& [key, batch] : by_target_) batches.push_back(*batch);
    return oldest_first(std::move(batches));
}

std::vector<HeldBatch> WaitingTable::of(const TargetId& target) const {
    const std::scoped_lock lock(mutex_);
    std::vector<HeldBatch> batches;
    for (auto [next, end] = by_target_.equal_range(target.key()); next != end; ++next) batches.push_back(*next->second);
    return oldest_first(std::move(batches));
}

proto::Waiting WaitingTable::sum(const std::vector<HeldBatch>& batches) const {
    const auto config = config_.last_valid();
    proto::Waiting total;
    for (const HeldBatch& batch : batches)
        total.add({batch.header.count, batch.header.disk_bytes, config->end_of(batch.header)});
    return total;
}

} // namespace awagc::service
