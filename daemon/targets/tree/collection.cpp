#include "daemon/targets/tree/collection.hpp"

#include "daemon/gc/trash.hpp"
#include "daemon/os/threads.hpp"

#include <fmt/format.h>
#include <unistd.h>

namespace awagc::tree {
namespace {

bool is_ours(const os::Dir& base, const std::string& relative) {
    try {
        const auto stat = base.stat(relative);
        return stat && stat->owner == ::geteuid();
    } catch (const Failure&) {
        return false;
    }
}

bool has_changed(const os::Survey& judged, const os::Survey& now) {
    return now.top.id != judged.top.id || now.newest_modified != judged.newest_modified || now.bytes != judged.bytes;
}

} // namespace

std::optional<gc::Decision> protection_of(const Entry& entry) {
    if (entry.survey.has_foreign_owner && !entry.survey.has_mount) return gc::Decision{.reason = Reason::foreign_owner};
    if (auto protection = gc::protection_in(entry.survey)) return protection;
    if (!entry.holder) return std::nullopt;
    return gc::Decision{Reason::in_use, os::used_by(*entry.holder)};
}

std::optional<Entry> Collection::look(const os::Dir& base, const os::Dir& parent, std::string relative,
                                      const os::Halt& halt) {
    Entry entry{.base = &base, .relative = std::move(relative)};
    std::shared_ptr<const os::OpenFiles> open;
    std::string blind;
    try {
        open = open_files_.get();
    } catch (const Failure& failure) {
        blind = failure.what();
    }
    auto survey = os::survey(parent, name_of(entry.relative), halt,
                             [&](const os::Dir&, const std::string&, const os::Stat& file) {
                                 if (open && !entry.holder) entry.holder = open->user_of(file.id);
                             });
    if (!survey) return std::nullopt;
    entry.survey = std::move(*survey);
    if (!open) entry.survey.error = std::move(blind);
    return entry;
}

std::vector<Entry> Collection::gather(os::Dir base, Kind kind, const std::function<Choice(const os::Place&)>& choose,
                                      const gc::Job& job, gc::Plan& plan) {
    const os::Dir& top = bases_.emplace_back(std::move(base));
    Found found = find(top, job.halt, choose);
    for (const std::string& mount : found.mounts) {
        plan.add({.kind = kind, .reason = Reason::mount_point}, {.path = top.path_of(mount)});
    }
    for (const auto& [relative, error] : found.unreadable) {
        plan.add({.kind = kind, .reason = Reason::unreadable},
                 {.path = relative.empty() ? top.path() : top.path_of(relative), .message = error});
    }
    for (std::string& relative : found.trash) {
        if (is_ours(top, relative)) trash_.push_back({.base = &top, .relative = std::move(relative)});
    }
    plan.has_trash = !trash_.empty();

    std::vector<Entry> entries(found.taken.size());
    const unsigned threads = os::threads_for(entries.size(), 1);
    std::vector<os::LastFolder> parents(threads);
    job.for_each("scanning", entries.size(), threads, [&](std::size_t index, unsigned thread) {
        const std::string& relative = found.taken[index];
        try {
            const auto& parent = parents[thread].open(top, parent_of(relative));
            auto entry = parent ? look(top, *parent, relative, job.halt) : std::nullopt;
            if (entry) entries[index] = std::move(*entry);
        } catch (const Failure& failure) {
            entries[index] = {.base = &top, .relative = relative, .survey = {.error = failure.what()}};
        }
    });
    std::erase_if(entries, [](const Entry& entry) { return entry.base == nullptr; });
    return entries;
}

void Collection::add(Entry entry, Judgement judgement, gc::Plan& plan) {
    if (disposable(judgement.decision.reason)) {
        if (auto protection = protection_of(entry)) judgement.decision = std::move(*protection);
    }
    std::string path = entry.path();
    const gc::Candidate candidate{.kind = judgement.kind,
                                  .reason = judgement.decision.reason,
                                  .key = gc::key_of(path, entry.survey.top.id.inode),
                                  .bytes = entry.survey.bytes,
                                  .disk_bytes = entry.survey.disk_bytes};
    const auto time = judgement.time == Time::min() ? std::nullopt : std::optional(judgement.time);
    const gc::Index index =
        plan.add(candidate, {.path = std::move(path), .message = std::move(judgement.decision.message), .time = time});
    if (disposable(plan[index].reason)) doomed_.push_back({index, std::move(entry), judgement.once_changed});
}

void Collection::execute(const gc::Job& job, gc::Ledger& ledger) {
    open_files_.forget();
    job.unhurried([&] {
        job.for_each("deleting", doomed_.size(), os::threads_for(doomed_.size(), 1), [&](std::size_t index, unsigned) {
            try {
                remove(doomed_[index], job, ledger);
            } catch (const Failure& failure) {
                ledger.failed(doomed_[index].index, failure.what());
            }
        });
    });
}

void Collection::remove(const Doomed& doomed, const gc::Job& job, gc::Ledger& ledger) {
    const Entry& judged = doomed.entry;
    const auto parent = judged.base->descend(parent_of(judged.relative));
    const auto now = parent ? look(*judged.base, *parent, judged.relative, job.halt) : std::nullopt;
    if (!parent || !now) return ledger.vanished(doomed.index);

    auto objection = protection_of(*now);
    if (!objection && has_changed(judged.survey, now->survey)) {
        objection = {doomed.once_changed, "it changed during the sweep"};
    }
    if (!objection && hooks_.last_look) objection = hooks_.last_look(ledger.plan()[doomed.index].kind, *now);
    if (objection) return ledger.spared(doomed.index, *objection);

    if (now->survey.top.type == os::FileType::folder) {
        move_to_trash(*parent, *now);
    } else {
        parent->unlink(name_of(now->relative));
    }
    ledger.deleted(doomed.index);
}

void Collection::move_to_trash(const os::Dir& parent, const Entry& entry) {
    const std::string name = name_of(entry.relative);
    const auto still_there = [&](const std::string& under) {
        const auto stat = parent.stat(under);
        return stat && stat->id == entry.survey.top.id;
    };
    const std::string trash = gc::new_trash_name();
    if (still_there(name)) {
        parent.rename(name, parent, trash);
        if (still_there(trash)) {
            const std::scoped_lock lock(trash_mutex_);
            trash_.push_back({.base = entry.base, .relative = join(parent_of(entry.relative), trash)});
            return;
        }
        parent.rename(trash, parent, name); // NOLINT(readability-suspicious-call-argument): back again
    }
    throw Failure(Exit::failed, entry.path() + " was replaced after it was judged");
}

void Collection::free_trash(const gc::Job& job, gc::Ledger& ledger) {
    job.for_each("freeing", trash_.size(), gc::freeing_threads, [&](std::size_t index, unsigned) {
        const auto& [base, relative] = trash_[index];
        try {
            const auto parent = base->descend(parent_of(relative));
            if (!parent) return;
            if (hooks_.before_freeing) hooks_.before_freeing(*parent, name_of(relative));
            gc::free_trash(*parent, name_of(relative), trash_.size() == 1 ? gc::freeing_threads : 1, job, ledger);
        } catch (const Failure& failure) {
            ledger.failed_to_free(base->path_of(relative), failure.what());
        }
    });
}

} // namespace awagc::tree
