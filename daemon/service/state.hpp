#pragma once

#include "daemon/os/sqlite.hpp"
#include "daemon/service/enrolment.hpp"

#include <mutex>

namespace awagc::service {

/// A private daemon reads what is enrolled, and stores nothing.
enum class Storage : std::uint8_t { stored, ephemeral };

struct Member {
    Enrolment enrolment;
    Standing standing;
};

/// The SQLite file of enrolment and history. It is made by the first write. Thread-safe.
class State {
public:
    /// Throws a `Failure` if the file is damaged, or is from a later release.
    State(std::string path, Storage storage);

    [[nodiscard]] Storage storage() const { return storage_; }

    std::vector<Member> members();
    void put(const Member& member);
    void erase(const std::string& key);

    /// Adds a sweep to the history, and drops the oldest that no longer fit.
    void record(const Address& address, const Json& sweep);
    /// Newest first. With `subject`, only the sweeps of that root, or of the rule of that name.
    Json history(const std::string& subject, std::int64_t limit);

private:
    const os::Database& writable();

    std::string path_;
    Storage storage_;
    std::mutex mutex_;
    /// Open once it has the schema.
    std::optional<os::Database> database_;
};

} // namespace awagc::service
