#pragma once

#include "daemon/targets/tree/look.hpp"
#include "proto/params.hpp"

#include <deque>
#include <unordered_map>

/// Files and folders that are kept or removed whole, with no guard but a last look.
namespace awagc::tree {

/// Small, since a folder can have millions. What only a few have is in their `Details`.
struct Entry {
    /// Where its relative path starts in `Entries::names`, which also tells it from the others.
    std::uint32_t name_at = 0;
    /// `unknown` once it has vanished.
    os::FileType type{};
    Reason reason{};
    gc::Wait wait{};
    std::uint64_t inode = 0;
    /// Of the newest thing in it.
    Time modified = Time::min();
    Time arrived = Time::min();
    std::uint64_t bytes = 0;
    std::uint64_t disk_bytes = 0;
};

struct Details {
    std::optional<gc::Decision> protection;
    Repositories repositories;
    std::vector<Symlink> symlinks;
    std::vector<os::Survey::Shared> shared;
    std::vector<gc::WaitingItem::Attachment> registrations;
    std::string message;
    std::string remedy;
    std::string description;
};

/// The entries below one folder. A plan makes its labels from this, so it outlives the job.
struct Entries {
    std::string top;
    proto::AgeBy age_by{};
    Time now;
    /// For those that have none of their own.
    std::string description;
    std::string remedy;
    std::deque<Entry> all;
    /// Each ends in a NUL.
    std::string names;
    std::unordered_map<std::uint32_t, Details> details;

    [[nodiscard]] std::string_view relative(const Entry& entry) const { return &names[entry.name_at]; }
    [[nodiscard]] std::string path(const Entry& entry) const { return join(top, relative(entry)); }
    /// Null for most.
    [[nodiscard]] const Details* details_of(const Entry& entry) const;

    /// A copy keeps its original's dates, so a file is as old as its arrival.
    [[nodiscard]] Time time_of(const Entry& entry) const {
        return age_by == proto::AgeBy::mtime ? entry.modified : entry.arrived;
    }
    [[nodiscard]] bool is_misdated(const Entry& entry) const;
    /// Newest first by mtime, which a chmod does not change; then by name, with digits as numbers.
    [[nodiscard]] bool is_newer(const Entry& one, const Entry& other) const;

    void label(const Entry& entry, gc::Label& label) const;
};

} // namespace awagc::tree
