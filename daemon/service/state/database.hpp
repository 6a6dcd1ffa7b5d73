#pragma once

#include "daemon/os/sqlite.hpp"
#include "daemon/os/stat.hpp"
#include "daemon/service/state/account.hpp"
#include "daemon/service/state/enrolment.hpp"
#include "daemon/service/state/target_status.hpp"

#include <mutex>

namespace awagc::service {

/// A private daemon reads what is enrolled if it can, and stores nothing.
enum class Storage : std::uint8_t { stored, ephemeral };

struct EnrolledTarget {
    Enrolment enrolment;
    TargetStatus status;
};

/// A folder whose projects are enrolled as they appear.
struct Followed {
    std::string folder;
    Enrolment::Recorded options;
    /// The keys and identities of the targets that a person has withdrawn since.
    std::vector<std::string> withdrawn;
    Time searched_at;
    AWAGC_FIELDS(folder, options, withdrawn, searched_at)

    [[nodiscard]] bool is_due(Time now) const { return std::chrono::abs(now - searched_at) >= std::chrono::days(1); }
};

/// `state.sqlite`, which is made by the first write. One that has been deleted is written anew from what this
/// daemon stored in it, and so is one that is damaged, after being set aside. Thread-safe.
class StateDatabase {
public:
    /// Throws a `Failure` if the file cannot be read for now, or is from a later release.
    StateDatabase(std::string path, Storage storage);

    [[nodiscard]] Storage storage() const { return storage_; }
    /// Says what was set aside, and what was lost with it.
    [[nodiscard]] std::vector<std::string> warnings() const;
    /// Whether it was found damaged at the start, so that a record which protected something may be missing.
    [[nodiscard]] bool has_lost_records() const { return has_lost_records_; }
    /// Writes the file anew if it has gone.
    void keep();

    std::vector<EnrolledTarget> enrolled();
    void put(const EnrolledTarget& target);
    void erase(const TargetId& target);

    std::vector<Followed> followed();
    void put(const Followed& followed);
    void unfollow(const std::string& folder);

    /// Adds a sweep to the history, and drops the oldest that no longer fit.
    void record(const SweepRecord& sweep);
    /// Notes in the history that what a sweep held of a target was freed before its time.
    void record_freed(const std::string& sweep_id, const TargetId& target, const SweepRecord::FreedEarly& freed);
    /// Calls `visit` for each sweep, newest first, until it returns false. With `subjects`, only for the sweeps of
    /// those roots and names.
    void each_sweep(const std::vector<std::string>& subjects, const std::function<bool(SweepRecord)>& visit);

private:
    void load();
    void set_aside(const std::string& problem);
    const os::Database& open_for_writing();
    void write(const std::function<void(const os::Database&)>& change);

    std::string path_;
    Storage storage_;
    bool has_lost_records_ = false;
    std::mutex mutex_;
    std::optional<os::Database> database_;
    /// The file as it was after this daemon last used it.
    os::Stamp stamp_;
    /// What the tables hold, by key, for writing them anew.
    std::map<std::string, EnrolledTarget> enrolled_;
    std::map<std::string, Followed> followed_;
    mutable std::mutex warnings_mutex_;
    std::vector<std::string> warnings_;
};

} // namespace awagc::service
