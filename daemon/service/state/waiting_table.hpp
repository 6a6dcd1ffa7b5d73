#pragma once

#include "daemon/service/config.hpp"
#include "daemon/service/state/database.hpp"
#include "proto/status.hpp"

namespace awagc::service {

/// A batch in the undo window, as it was when it was last read.
struct HeldBatch {
    std::string base;
    std::string name;
    gc::BatchHeader header;

    [[nodiscard]] TargetId target() const { return {header.type, header.root, header.name, header.in_project}; }
    /// Nothing if it has gone.
    [[nodiscard]] std::optional<gc::UndoBatch> open() const;
};

/// What waits in the undo window. The batches themselves are the record; a folder of small files, one for each base,
/// says where to look for them. Thread-safe.
class WaitingTable {
public:
    WaitingTable(std::string folder, Storage storage, const ConfigFile& config);

    /// Whether anything new may be held.
    [[nodiscard]] bool can_hold() const { return storage_ == Storage::stored; }
    /// Makes sure that a base is looked at again, even after a kill.
    void remember(const std::string& base);
    /// Writes that down anew where it has been deleted.
    void keep();

    /// Reads a base's batches. Returns a message for each that is damaged.
    std::vector<std::string> read(const std::string& base);
    /// The same for several, as far as they answer.
    void read_each(const std::vector<std::string>& bases);
    /// For those that have not been read since the start.
    void read_unread();

    // These never wait for a disk. Batches come oldest first.
    [[nodiscard]] bool is_read() const;
    [[nodiscard]] bool empty() const;
    [[nodiscard]] std::vector<std::string> bases() const;
    [[nodiscard]] std::vector<HeldBatch> all() const;
    [[nodiscard]] std::vector<HeldBatch> of(const TargetId& target) const;
    [[nodiscard]] proto::Waiting sum(const std::vector<HeldBatch>& batches) const;

private:
    struct Reading {
        Stopwatch::time_point began = Stopwatch::now();
        bool is_absent = false;
        bool has_leftovers = false;
        std::vector<HeldBatch> batches;
        std::vector<std::string> problems;
    };
    struct Base {
        /// Nothing until it has been read.
        std::optional<Reading> reading;
        /// When a sweep last said that it was about to hold something here.
        std::optional<Stopwatch::time_point> announced;
    };

    static Reading reading_of(const std::string& base);
    void take(const std::string& base, Reading reading);
    [[nodiscard]] std::string note_of(const std::string& base) const;
    void write_note(const std::string& base) const;

    std::string folder_;
    Storage storage_;
    const ConfigFile& config_;
    /// Held while a note is written or removed.
    std::mutex writing_;
    mutable std::mutex mutex_;
    std::map<std::string, Base> bases_;
    /// By the target's key.
    std::multimap<std::string, const HeldBatch*> by_target_;
};

} // namespace awagc::service
