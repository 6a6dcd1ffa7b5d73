// The last look at each entry, and its way out.

#include "daemon/targets/tree/group.hpp"
#include "daemon/targets/tree/registrations.hpp"

namespace awagc::tree {

void Group::execute(gc::Ledger& ledger) {
    const gc::Job& job = scene_.job;
    std::vector<gc::Index> going;
    for (gc::Index index = first_candidate_; index < first_candidate_ + entries_->all.size(); ++index) {
        if (!disposable(ledger.plan()[index].reason)) continue;
        going.push_back(index);
        trash_has_worktrees_ |= !registrations_of(entry_of(index)).empty();
    }
    way_out_.record(job, ledger.plan(), going, [&](gc::Index index, gc::WaitingItem& item) {
        if (auto registrations = registrations_of(entry_of(index)); !registrations.empty())
            item.attachments = std::move(registrations);
    });
    EnclosingRepositories enclosing(top_.path());
    job.for_each("deleting", going.size(), os::threads_for(going.size(), 1), [&](std::size_t position, unsigned) {
        try {
            remove(going[position], enclosing, ledger);
        } catch (const Failure& failure) {
            // Another sweep may have been quicker.
            const auto* from_system = dynamic_cast<const SystemFailure*>(&failure);
            const bool has_gone = from_system != nullptr && from_system->code() == ENOENT &&
                                  !os::peek(entries_->path(entry_of(going[position])), os::Links::keep);
            has_gone ? ledger.vanished(going[position]) : ledger.failed(going[position], failure.what());
        }
    });
}

std::vector<gc::WaitingItem::Attachment> Group::registrations_of(const Entry& entry) const {
    const Details* details = entries_->details_of(entry);
    return details != nullptr ? details->registrations : std::vector<gc::WaitingItem::Attachment>();
}

void Group::remove(gc::Index index, EnclosingRepositories& enclosing, gc::Ledger& ledger) {
    const Entry& judged = entry_of(index);
    const std::string_view relative = entries_->relative(judged);
    const std::string name = name_of(relative);
    const auto parent = top_.descend(parent_of(relative));
    std::shared_ptr<const os::OpenFiles> open;
    const auto open_files = [&]() -> const os::OpenFiles& { return *(open = scene_.open_files_now.get()); };
    const auto now = parent ? look_at(*parent, name, Time::max(), open_files, scene_.job.halt) : std::nullopt;
    if (!parent || !now) return ledger.vanished(index);
    if (auto objection = last_look(judged, *now, enclosing)) return ledger.spared(index, std::move(*objection));
    scene_.job.halt.check();
    way_out_.take(*parent, {name, judged.type}, now->survey.top.id, ledger, index, index + 1);
    ledger.deleted(index);
}

std::optional<gc::Decision> Group::last_look(const Entry& judged, const Look& now,
                                             EnclosingRepositories& enclosing) const {
    if (now.protection) return now.protection;
    const os::Survey& survey = now.survey;
    gc::Decision changed{treatment_.too_recent, "it changed during the sweep"};
    // Removing a file's other name renews its ctime, and this sweep may have just done that.
    const Details* details = entries_->details_of(judged);
    const bool was_renewed = survey.newest_arrived > judged.arrived && (details == nullptr || details->shared.empty());
    if (survey.top.id.inode != judged.inode || survey.newest_modified != judged.modified ||
        survey.bytes != judged.bytes || was_renewed) {
        return changed;
    }

    const std::string path = entries_->path(judged);
    std::optional<gc::Decision> objection;
    if (treatment_.git != GitRule::nothing) objection = enclosing.objection_to(path, judged.type);
    if (!objection && !now.repositories.empty()) {
        GitFindings findings = examine(path, now.repositories, treatment_.git, scene_.job.halt);
        const auto is_as_recorded = [](const auto& one, const auto& other) { return one.fields() == other.fields(); };
        const bool has_moved =
            !std::ranges::is_permutation(findings.registrations, registrations_of(judged), is_as_recorded);
        objection = findings.objection || !has_moved ? std::move(findings.objection) : changed;
    }
    if (!objection && treatment_.last_look)
        objection = treatment_.last_look(std::string(entries_->relative(judged)), judged.modified);
    return objection ? objection : scene_.job.consent.pins->objection_to(treatment_.kind, {.path = path});
}

void Group::free_trash(gc::Ledger& ledger) {
    way_out_.free(scene_.job, ledger, [this](const os::Dir& parent, const std::string& trash) {
        if (trash_has_worktrees_) drop_registrations(parent, trash, scene_.job.halt);
    });
}

} // namespace awagc::tree
