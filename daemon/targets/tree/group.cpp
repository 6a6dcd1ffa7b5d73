#include "daemon/targets/tree/group.hpp"

#include "daemon/gc/protection.hpp"

#include <unistd.h>

namespace awagc::tree {

Group::Group(const Scene& scene, os::Dir base, os::Dir top, Treatment treatment)
    : scene_(scene), base_path_(base.path()), top_(std::move(top)), top_key_(gc::key_of(top_.path())),
      treatment_(std::move(treatment)),
      entries_(std::make_shared<Entries>(
          Entries{top_.path(), scene.age_by, wall_clock(), treatment_.description, treatment_.remedy})),
      way_out_(std::move(base), gc::WayOut::Trash::beside) {}

void Group::find(const Choose& choose) {
    look(tree::find(top_, scene_.job.halt, choose, [this](auto... entry) { add(entry...); }));
}

void Group::add(std::string_view relative, os::FileType type, Time moved) {
    Entries& entries = *entries_;
    if (entries.names.size() > INT32_MAX)
        throw Failure(Exit::failed, "the names below " + top_.path() + " exceed 2 GiB");
    entries.all.push_back({.name_at = static_cast<std::uint32_t>(entries.names.size()),
                           .type = type,
                           .wait = treatment_.wait,
                           .arrived = moved});
    entries.names.append(relative).append(1, '\0');
}

void Group::look(Found found) {
    found_ = std::move(found);
    auto& all = entries_->all;
    if (!found_.unreadable.empty() && found_.unreadable.front().first.empty()) all.clear();
    for (const std::string& trash : found_.trash) {
        const auto stat = os::peek(top_.path_of(trash), os::Links::keep);
        if (!stat || stat->owner != ::geteuid()) continue;
        way_out_.add_leftover(relative_to(top_.path_of(trash), base_path_));
        trash_has_worktrees_ = true;
    }

    const unsigned threads = os::threads_for(all.size(), 1);
    std::vector<os::LastFolder> parents(threads);
    std::mutex mutex;
    scene_.job.for_each("scanning", all.size(), threads,
                        [&](std::size_t index, unsigned thread) { look_at_entry(all[index], parents[thread], mutex); });
    std::erase_if(all, [](const Entry& entry) { return entry.type == os::FileType::unknown; });
    entries_->now = wall_clock();
}

void Group::look_at_entry(Entry& entry, os::LastFolder& parents, std::mutex& mutex) {
    const std::string_view relative = entries_->relative(entry);
    const std::string name = name_of(relative);
    const Time too_new = entries_->now - std::min(treatment_.least_age, entries_->now.time_since_epoch());
    const bool is_remembered = scene_.young != nullptr && entry.type == os::FileType::folder && !treatment_.needs_sizes;
    const auto remember = [&](Time top_modified) {
        if (!is_remembered || entries_->time_of(entry) <= too_new) return;
        const std::scoped_lock lock(mutex);
        scene_.young->by_path.insert_or_assign(entries_->path(entry), YoungEntries::Known{entry, top_modified});
    };

    std::optional<Look> look;
    try {
        const auto& parent = parents.open(top_, parent_of(relative));
        if (const auto* known = parent && is_remembered ? still_young(entry, *parent, too_new) : nullptr) {
            entry = {entry.name_at,        entry.type,         {},
                     entry.wait,           known->entry.inode, known->entry.modified,
                     known->entry.arrived, known->entry.bytes, known->entry.disk_bytes};
            return remember(known->top_modified);
        }
        const auto open_files = [this]() -> const os::OpenFiles& { return scene_.open_files.get(); };
        if (parent) look = look_at(*parent, name, too_new, open_files, scene_.job.halt);
    } catch (const Failure& failure) {
        look.emplace().protection = {Reason::unreadable, failure.what()};
    }
    if (!look) {
        entry.type = os::FileType::unknown;
        return;
    }
    const os::Survey& survey = look->survey;
    if (survey.top.type != os::FileType::unknown) entry.type = survey.top.type;
    entry.inode = survey.top.id.inode;
    entry.modified = survey.newest_modified;
    entry.arrived = std::max(entry.arrived, survey.newest_arrived);
    entry.bytes = survey.bytes;
    entry.disk_bytes = survey.disk_bytes;
    remember(survey.top.modified);
    if (!look->protection && look->repositories.empty() && look->symlinks.empty() && survey.shared.empty()) return;
    const std::scoped_lock lock(mutex);
    entries_->details[entry.name_at] = {std::move(look->protection), std::move(look->repositories),
                                        std::move(look->symlinks), survey.shared};
}

const YoungEntries::Known* Group::still_young(const Entry& entry, const os::Dir& parent, Time too_new) const {
    if (scene_.known == nullptr) return nullptr;
    const auto found = scene_.known->by_path.find(entries_->path(entry));
    if (found == scene_.known->by_path.end() || entries_->time_of(found->second.entry) <= too_new) return nullptr;
    const auto top = parent.stat(name_of(found->first));
    return top && top->id.inode == found->second.entry.inode && top->modified == found->second.top_modified
               ? &found->second
               : nullptr;
}

void Group::decide(Entry& entry, const std::function<gc::Decision(Duration age)>& policy) {
    const Entries& entries = *entries_;
    gc::Decision decision = policy(gc::age_at(entries.now, entries.time_of(entry)));
    const bool may_be_arrival = decision.reason == treatment_.too_recent && entries.time_of(entry) > entry.modified;
    if (may_be_arrival && disposable(policy(gc::age_at(entries.now, entry.modified)).reason))
        decision = {Reason::arrived_recently};
    overrule(entry, std::move(decision));
}

void Group::decide_by_age(Reason expired) {
    std::ranges::sort(entries_->all, {}, [&](const Entry& entry) { return entries_->relative(entry); });
    for (Entry& entry : entries_->all) {
        decide(entry, [&](Duration age) {
            return gc::Decision{age > treatment_.least_age ? expired : treatment_.too_recent};
        });
    }
}

void Group::overrule(Entry& entry, gc::Decision decision) {
    entry.reason = decision.reason;
    if (decision.message.empty() && entries_->details_of(entry) == nullptr) return;
    Details& details = entries_->details[entry.name_at];
    details.message = std::move(decision.message);
    details.remedy = std::move(decision.remedy);
}

void Group::add_to(gc::Plan& plan, std::uint32_t first_label) {
    for (const std::string& mount : found_.mounts) {
        plan.add({.kind = treatment_.kind, .reason = Reason::mount_point}, {.path = top_.path_of(mount)});
    }
    for (const auto& [relative, error] : found_.unreadable) {
        plan.add({.kind = treatment_.kind, .reason = Reason::unreadable},
                 {.path = top_.path_of(relative), .message = error});
    }
    plan.has_trash |= way_out_.has_trash();

    protect();
    first_candidate_ = static_cast<gc::Index>(plan.candidates().size());
    plan.reserve(entries_->all.size());
    for (const Entry& entry : entries_->all) {
        gc::Candidate candidate = candidate_of(entry);
        candidate.label = first_label++;
        plan.add(candidate);
    }
}

gc::Candidate Group::candidate_of(const Entry& entry) const {
    return {.kind = treatment_.kind,
            .reason = entry.reason,
            .row = treatment_.row,
            .wait = entry.wait,
            .key = gc::key_of(entries_->relative(entry), entry.inode) + top_key_,
            .bytes = entry.bytes,
            .disk_bytes = entry.disk_bytes};
}

} // namespace awagc::tree
