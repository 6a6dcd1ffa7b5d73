// What keeps an entry that the policy would let go.

#include "base/text.hpp"
#include "daemon/os/deadline.hpp"
#include "daemon/targets/tree/group.hpp"

#include <set>

namespace awagc::tree {

void Group::protect() {
    Entries& entries = *entries_;
    EnclosingRepositories enclosing(top_.path());
    std::vector<Entry*> with_repositories;
    for (Entry& entry : entries.all) {
        if (!disposable(entry.reason)) continue;
        scene_.job.halt.check();
        const Details* details = entries.details_of(entry);
        auto objection = details != nullptr ? details->protection : std::nullopt;
        if (!objection && treatment_.git != GitRule::nothing)
            objection = enclosing.objection_to(entries.path(entry), entry.type);
        if (objection) {
            overrule(entry, std::move(*objection));
        } else if (details != nullptr && !details->repositories.empty()) {
            with_repositories.push_back(&entry);
        }
    }

    const auto examine_one = [&](std::size_t index, unsigned) {
        Entry& entry = *with_repositories[index];
        Details& details = entries.details.at(entry.name_at);
        GitFindings findings = examine(entries.path(entry), details.repositories, treatment_.git, scene_.job.halt);
        details.registrations = std::move(findings.registrations);
        if (!findings.branch.empty())
            details.description.append(details.description.empty() ? "" : ", ").append("branch " + findings.branch);
        if (!findings.objection) return;
        entry.reason = findings.objection->reason;
        details.message = std::move(findings.objection->message);
        details.remedy = std::move(findings.objection->remedy);
    };
    scene_.job.for_each("asking git", with_repositories.size(), os::threads_for(with_repositories.size(), 1),
                        examine_one);
    protect_what_symlinks_point_to();
}

void Group::protect_what_symlinks_point_to() {
    Entries& entries = *entries_;
    std::vector<Symlink> staying = found_.symlinks;
    const auto add_symlinks_of = [&](const Entry& entry) {
        if (const Details* details = entries.details_of(entry)) staying.append_range(details->symlinks);
    };
    for (const Entry& entry : entries.all) {
        if (!entries.details.empty() && (!disposable(entry.reason) || is_spared(entry))) add_symlinks_of(entry);
    }
    if (staying.empty()) return;

    std::unordered_map<std::string_view, Entry*> going;
    std::set<std::string_view, std::less<>> last_names;
    for (Entry& entry : entries.all) {
        if (!disposable(entry.reason)) continue;
        const std::string_view relative = entries.relative(entry);
        going.emplace(relative, &entry);
        last_names.insert(relative.substr(relative.rfind('/') + 1));
    }
    const auto names_one = [&](const std::string& part) { return last_names.contains(part); };
    while (!staying.empty() && !going.empty()) {
        const Symlink link = std::move(staying.back());
        staying.pop_back();
        std::string target = normal(link.target);
        if (!std::ranges::any_of(split(target, '/'), names_one)) continue;
        // It may reach this folder by another path.
        if (!is_within(target, top_.path()))
            target = join(os::real_path_if_answering(parent_of(target)), name_of(target));
        for (; is_within(target, top_.path()) && target != top_.path(); target = parent_of(target)) {
            const auto found = going.extract(relative_to(target, top_.path()));
            if (!found) continue;
            overrule(*found.mapped(),
                     {Reason::in_use, "the symlink " + link.path + " points to it", "Removing that symlink."});
            add_symlinks_of(*found.mapped());
        }
    }
}

/// Whether a symlink that the policy would let go stays after all, because it is pinned or was not confirmed.
bool Group::is_spared(const Entry& entry) const {
    const Details* details = entries_->details_of(entry);
    if (details == nullptr || details->symlinks.empty()) return false;
    const gc::Consent& consent = scene_.job.consent;
    return consent.objection_to(candidate_of(entry)) ||
           consent.pins->objection_to(treatment_.kind, {.path = entries_->path(entry)});
}

} // namespace awagc::tree
