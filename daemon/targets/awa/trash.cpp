#include "daemon/targets/awa/trash.hpp"

#include "daemon/gc/trash.hpp"
#include "daemon/os/remove.hpp"

#include <sys/stat.h>

namespace awagc::awa {

/// A rename scans the folder that it moves into, so small ones shorten the lease. Threads also free them apart.
constexpr std::size_t bin_size = 32;

const os::Dir& Trash::home() {
    try {
        if (!home_) home_ = store_.descend_within("store/tmp");
        if (!home_) home_ = store_.make_child("store").make_child("tmp");
    } catch (const Failure&) {
        return store_; // the usual home is a symlink or a mount, or there is no room to make it
    }
    return *home_;
}

bool Trash::move_in(const os::Dir& parent, const std::string& name) {
    try {
        if (!folder_) {
            name_ = gc::new_trash_name();
            folder_ = home().make_child(name_);
        }
        if (!bin_ || count_ % bin_size == 0) bin_ = folder_->make_child(std::to_string(count_ / bin_size));
        parent.rename(name, *bin_, std::to_string(count_));
        ++count_;
        return true;
    } catch (const SystemFailure& failure) {
        if (!failure.disk_full()) throw;
        return false;
    }
}

void Trash::put_item(const os::Dir& parent, const Item& item) {
    const auto stat = parent.stat(item.name);
    if (!stat || stat->id != item.survey.top.id) {
        throw Failure(Exit::failed, parent.path_of(item.name) + " was replaced after it was judged");
    }
    // Moving a folder rewrites its `..`, which takes write access.
    if (stat->type == os::FileType::folder && (stat->permissions & S_IWUSR) == 0) {
        if (const auto folder = parent.child(item.name)) folder->make_writable(*stat);
    }
    if (move_in(parent, item.name)) return;
    // A name in a folder that exists needs no new block. Freeing it at once makes room for the rest.
    const os::DirEntry alone{.name = gc::new_trash_name(), .type = stat->type};
    const os::Dir& where = home();
    parent.rename(item.name, where, alone.name);
    try {
        parent.sync();
        os::remove_tree(where, alone, os::Halt());
    } catch (const Failure&) { // NOLINT(bugprone-empty-catch): it has left the store, and the next sweep frees it
    }
}

void Trash::put_blobs(const os::Dir& parent, const os::DirEntry& entry, const os::Halt& halt) {
    if (!move_in(parent, entry.name)) os::remove_tree(parent, entry, halt);
}

void Trash::sync_now() const {
    for (const char* name : {"checkpoints", "restores"}) {
        if (const auto folder = store_.child(name)) folder->sync();
    }
}

void Trash::sync(const os::Halt& halt) {
    syncing_ = std::async(std::launch::async, [this] { sync_now(); });
    while (syncing_.wait_for(std::chrono::milliseconds(5)) == std::future_status::timeout) halt.check();
    syncing_.get();
}

void Trash::free(const std::vector<Item>& leftovers, const gc::Job& job, gc::Ledger& ledger) {
    if (!folder_ && leftovers.empty()) return;
    try {
        // Otherwise a power cut could bring a record back without its files.
        sync(job.halt);
        if (folder_) {
            folder_->sync();
            const bool in_home = home_ && parent_of(folder_->path()) == home_->path();
            gc::free_trash(in_home ? *home_ : store_, name_, gc::freeing_threads, job, ledger);
        }
        for (const Item& left : leftovers) {
            const auto parent = store_.descend(left.folder);
            if (parent) gc::free_trash(*parent, left.name, gc::freeing_threads, job, ledger);
        }
    } catch (const Failure& failure) {
        ledger.failed_to_free(folder_ ? folder_->path() : store_.path(), failure.what());
    }
}

} // namespace awagc::awa
