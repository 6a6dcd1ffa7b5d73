#include "daemon/gc/way_out.hpp"

#include "base/text.hpp"
#include "daemon/gc/own_folder.hpp"
#include "daemon/os/remove.hpp"

#include <fmt/format.h>

namespace awagc::gc {
namespace {

/// Moves an entry if it is the one that was judged, both before the move and after it.
void move_judged(const os::Dir& parent, const std::string& name, std::optional<os::FileId> judged, const os::Dir& to,
                 const std::string& new_name) {
    if (!judged) return parent.rename(name, to, new_name);
    const auto is_it = [&](const os::Dir& folder, const std::string& under) {
        const auto stat = folder.stat(under);
        return stat && stat->id == judged;
    };
    if (is_it(parent, name)) {
        &parent == &to ? parent.rename(name, to, new_name) : parent.move(name, to, new_name);
        const auto moved = to.stat(new_name);
        if (!moved || moved->id == judged) return; // another sweep may have freed it already
        to.rename(new_name, parent, name);         // NOLINT(readability-suspicious-call-argument): back again
    }
    if (!parent.stat(name)) throw SystemFailure(ENOENT, "move", parent.path_of(name));
    throw Failure(Exit::failed, parent.path_of(name) + " was replaced after it was judged");
}

} // namespace

std::string slot_of(const Candidate& candidate) { return fmt::format("{:016x}", candidate.key); }

const os::Dir& WayOut::Bins::next() {
    constexpr std::size_t bin_size = 32;
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the caller has made it
    if (!bin || count % bin_size == 0) bin = folder->make_child(std::to_string(count / bin_size));
    ++count;
    return *bin;
}

void WayOut::record(const Job& job, const Plan& plan, const std::vector<Index>& candidates, const Complete& complete) {
    std::vector<WaitingItem> items;
    bool any_waits = false;
    for (const Index index : candidates) {
        const Candidate& candidate = plan[index];
        any_waits |= candidate.waits;
        if (!candidate.waits || is_bulk(candidate.kind) || recorded_.contains(candidate.key)) continue;
        const Label label = plan.label(index);
        WaitingItem& item = items.emplace_back(WaitingItem{
            slot_of(candidate), candidate.kind, candidate.reason, unless_empty(label.id),
            has_own_path(candidate.kind) ? std::optional(relative_to(label.path, base_.path())) : std::nullopt,
            unless_empty(label.description), label.time, candidate.disk_bytes});
        if (complete) complete(index, item);
    }
    if (!any_waits || disk_is_full_) return;
    const Undo& undo = job.consent.undo;
    disk_is_full_ = !finds_room([&] {
        if (!batch_) {
            undo.before_holding(base_.path());
            batch_ = UndoBatch::create(base_, undo.header);
        }
        batch_->record(items);
    });
    if (disk_is_full_) return;
    for (const Index index : candidates) {
        if (plan[index].waits && !is_bulk(plan[index].kind)) recorded_.insert(plan[index].key);
    }
}

bool WayOut::take(const os::Dir& parent, const os::DirEntry& entry, std::optional<os::FileId> judged, Ledger& ledger,
                  Index first, Index end) {
    const Candidate& candidate = ledger.plan()[first];
    if (candidate.waits && !disk_is_full_ && finds_room([&] { hold(parent, entry, judged, candidate); })) return true;
    if (style_ == Trash::beside) {
        put_beside(parent, entry, judged);
    } else if (!finds_room([&] { gather(parent, entry, judged); })) {
        free_at_once(parent, entry, judged);
    }
    if (candidate.waits) ledger.could_not_hold(first, end);
    return false;
}

void WayOut::hold(const os::Dir& parent, const os::DirEntry& entry, std::optional<os::FileId> judged,
                  const Candidate& candidate) {
    if (!batch_ || (!is_bulk(candidate.kind) && !recorded_.contains(candidate.key))) {
        throw Failure(Exit::failed, parent.path_of(entry.name) + " was not recorded for undo, so it stays");
    }
    if (!is_bulk(candidate.kind)) return move_judged(parent, entry.name, judged, batch_->folder(), slot_of(candidate));
    // Bulk items have no record. Their names say where they came from: the last folder above, a dash and their own.
    if (!held_bulk_.folder) held_bulk_.folder = batch_->folder().make_child(UndoBatch::bulk_folder);
    move_judged(parent, entry.name, judged, held_bulk_.next(), name_of(parent.path()) + '-' + entry.name);
}

void WayOut::gather(const os::Dir& parent, const os::DirEntry& entry, std::optional<os::FileId> judged) {
    if (!gathered_.folder) {
        gathered_.folder = make_trash_folder(base_);
        trash_.push_back(relative_to(gathered_.folder->path(), base_.path()));
    }
    const os::Dir& bin = gathered_.next();
    move_judged(parent, entry.name, judged, bin, std::to_string(gathered_.count));
}

void WayOut::put_beside(const os::Dir& parent, const os::DirEntry& entry, std::optional<os::FileId> judged) {
    if (entry.type != os::FileType::folder) return parent.unlink(entry.name);
    const std::string trash = new_trash_name_for(entry.name);
    move_judged(parent, entry.name, judged, parent, trash);
    const std::scoped_lock lock(mutex_);
    trash_.push_back(relative_to(parent.path_of(trash), base_.path()));
}

/// A name in a folder that exists needs no new block, and freeing the first item makes room for the rest.
void WayOut::free_at_once(const os::Dir& parent, const os::DirEntry& entry, std::optional<os::FileId> judged) {
    if (!judged) return os::remove_tree(parent, entry, os::Halt());
    const os::DirEntry alone{new_trash_name(), entry.type};
    move_judged(parent, entry.name, judged, base_, alone.name);
    trash_.push_back(alone.name);
    try {
        parent.sync();
        os::remove_tree(base_, alone, os::Halt());
    } catch (const Failure&) { // NOLINT(bugprone-empty-catch): it has left the target, and `free` tries again
    }
}

void WayOut::free(const Job& job, Ledger& ledger, const BeforeFreeing& first) {
    job.for_each("freeing", trash_.size(), os::freeing_threads, [&](std::size_t index, unsigned) {
        const std::string name = name_of(trash_[index]);
        try {
            const auto parent = base_.descend(parent_of(trash_[index]));
            const auto stat = parent ? parent->stat(name) : std::nullopt;
            if (!parent || !stat) return;
            if (first) first(*parent, name);
            const auto remove = trash_.size() < os::freeing_threads ? os::remove_tree_together : os::remove_tree;
            remove(*parent, {name, stat->type}, job.halt);
        } catch (const Failure& failure) {
            ledger.failed_to_free(base_.path_of(trash_[index]), failure.what());
        }
    });
    if (style_ == Trash::gathered) drop_own_folder_if_unused(base_);
}

} // namespace awagc::gc
