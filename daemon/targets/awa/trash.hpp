#pragma once

#include "daemon/gc/ledger.hpp"
#include "daemon/targets/awa/facts.hpp"

#include <future>

namespace awagc::awa {

/// The folder that one sweep renames a store's garbage into, made when it is first needed.
class Trash {
public:
    explicit Trash(const os::Dir& store) : store_(store) {}

    /// Moves a record or temp out of the store in one step, if it is still the one that was judged.
    void put_item(const os::Dir& parent, const Item& item);
    /// Moves a blob, or a folder of them. On a full disk it is removed in place.
    void put_blobs(const os::Dir& parent, const os::DirEntry& entry, const os::Halt& halt);

    /// Makes the disappearance of records durable. A slow disk delays this, but not a halt.
    void sync(const os::Halt& halt);

    /// Frees this trash and `leftovers`.
    void free(const std::vector<Item>& leftovers, const gc::Job& job, gc::Ledger& ledger);

private:
    const os::Dir& home();
    /// False if the disk is too full.
    bool move_in(const os::Dir& parent, const std::string& name);
    void sync_now() const;

    const os::Dir& store_;
    std::optional<os::Dir> home_;
    std::optional<os::Dir> folder_;
    std::optional<os::Dir> bin_;
    std::string name_;
    std::size_t count_ = 0;
    std::future<void> syncing_; // last, since its destructor waits for a user of the others
};

} // namespace awagc::awa
