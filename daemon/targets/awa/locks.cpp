#include "daemon/targets/awa/locks.hpp"

#include "daemon/gc/protection.hpp"
#include "daemon/os/platform.hpp"
#include "daemon/os/processes.hpp"

#include <algorithm>
#include <fmt/format.h>

namespace awagc::awa {
namespace {

/// What is known of the process that a lock record names.
enum class Owner : std::uint8_t { alive, dead, out_of_sight };

bool lock_is_active(Owner owner, Duration age, gc::Review review) {
    if (owner == Owner::alive) return true;
    // Without a person, nobody would notice a writer that we wrongly take for dead.
    if (owner == Owner::out_of_sight || review == gc::Review::none) return age <= std::chrono::hours(24);
    return false;
}

/// Describes the writer, if there is one. Throws if that cannot be told.
std::optional<std::string> writer_of(const os::Dir& locks, const std::string& name, os::LivePids& pids,
                                     gc::Review review) {
    const auto file = locks.file(name);
    if (!file) throw InvalidRecord("it vanished while it was being read");
    const LockRecord lock = parse_lock(file->contents(lock_size_limit));
    Owner owner = Owner::out_of_sight;
    if (lock.hostname == os::host_name())
        owner = pids.contains(lock.pid) ? Owner::alive : os::sees_all_processes() ? Owner::dead : Owner::out_of_sight;
    if (!lock_is_active(owner, gc::age_at(wall_clock(), lock.created), review)) return std::nullopt;
    return fmt::format("awa {} (pid {} on {}) holds it", lock.operation, lock.pid, lock.hostname);
}

} // namespace

void observe_locks(const os::Dir& store, const gc::Job& job, Facts& facts) {
    const auto block = [&](Reason reason, const std::string& path, std::string message) {
        facts.blockers.push_back({Kind::lock, reason, {.path = path, .message = std::move(message)}});
    };
    try {
        const auto locks = store.child("locks");
        if (!locks) return;
        auto entries = locks->list();
        std::ranges::sort(entries, {}, &os::DirEntry::name);
        os::LivePids pids;
        for (const os::DirEntry& entry : entries) {
            const bool is_exclusive = entry.name == "gc.lock" || entry.name == "restore.lock";
            if (is_exclusive && entry.type == os::FileType::regular) continue;
            try {
                const auto writer = writer_of(*locks, entry.name, pids, job.review);
                if (writer) block(Reason::lock_active, locks->path_of(entry.name), *writer);
            } catch (const std::runtime_error& problem) {
                block(Reason::lock_unknown, locks->path_of(entry.name), problem.what());
            }
        }
    } catch (const Failure& failure) {
        block(Reason::lock_unknown, store.path_of("locks"), failure.what());
    }
}

} // namespace awagc::awa
