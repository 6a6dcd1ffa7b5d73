#include "daemon/targets/tools/row_planner.hpp"

#include "base/quantities.hpp"
#include "base/text.hpp"
#include "daemon/os/git_layout.hpp"
#include "daemon/targets/tools/proofs.hpp"
#include "daemon/targets/tree/glob.hpp"

#include <set>

namespace awagc::tools {
namespace {

using tree::Choice;
using Objection = std::optional<gc::Decision>;

Choice choose_checkout(const os::Place& place) {
    constexpr std::size_t deepest = 2; // as in "id/repository", or a name such as "team/fix/login"
    if (place.entry.type != os::FileType::folder) return Choice::pass;
    if (place.folder.stat(join(place.entry.name, ".git"))) return Choice::take;
    return place.depth < deepest ? Choice::enter : Choice::pass;
}

tree::Choose matching_any(const std::vector<std::string_view>& patterns) {
    std::vector<std::pair<tree::Choose, os::FileType>> globs;
    globs.reserve(patterns.size());
    for (const std::string_view pattern : patterns)
        globs.emplace_back(tree::matching(pattern),
                           pattern.ends_with('/') ? os::FileType::folder : os::FileType::regular);
    return [globs](const os::Place& place) {
        Choice best = Choice::pass;
        for (const auto& [matches, type] : globs) {
            const Choice choice = matches(place);
            if (choice != Choice::take || place.entry.type == type) best = std::max(best, choice);
        }
        return best;
    };
}

Objection unless_linked_worktree(const std::string& path, Time /*modified*/) {
    const auto git = os::git_folders_of(path);
    if (git && (git->is_linked() || git->repository_has_gone())) return std::nullopt;
    return gc::Decision{Reason::unsaved_work, "a repository of its own, and no worktree that the tool made",
                        "Removing it by hand."};
}

/// A row's proof, read anew as often as the last looks need. What cannot be read objects.
class Prover {
public:
    Prover(const ActiveRow& active, tree::Planning& planning)
        : objector_([&active, &planning] {
              if (active.row.treated_as == Class::worktree) return Objector(unless_linked_worktree);
              return objector_for(active.row.proof, active.witnesses,
                                  [&]() -> const os::OpenFiles& { return planning.open_files(); });
          }) {}

    Objection objection_to(const std::string& path, Time modified) {
        try {
            return (*objector_.get())(path, modified);
        } catch (const Failure& failure) {
            return gc::Decision{Reason::unreadable, failure.what()};
        }
    }

private:
    tree::Recent<Objector> objector_;
};

/// A log that is still being written is never idle, so it would not be looked up among the open files.
Objection if_open(const tree::Entry& log, std::uint64_t device, tree::Planning& planning) {
    try {
        const auto user = planning.open_files().user_of({device, log.inode});
        if (!user) return std::nullopt;
        return gc::Decision{Reason::in_use,
                            os::used_by(*user) + ", so removing its " + byte_size(log.disk_bytes) +
                                " would free nothing",
                            "That process ending."};
    } catch (const Failure& failure) {
        return gc::Decision{Reason::unreadable, failure.what()};
    }
}

/// Takes out of each entry's size that of the entries of an earlier row which lie in it.
void discount(tree::Entries& outer, const tree::Entries& inner) {
    if (outer.top != inner.top) return;
    for (const tree::Entry& part : inner.all) {
        const std::string_view path = inner.relative(part);
        const auto whole = std::ranges::lower_bound(outer.all, path.substr(0, path.find('/')), {},
                                                    [&](const tree::Entry& entry) { return outer.relative(entry); });
        if (whole == outer.all.end() || !is_within(path, outer.relative(*whole))) continue;
        whole->bytes -= std::min(whole->bytes, part.bytes);
        whole->disk_bytes -= std::min(whole->disk_bytes, part.disk_bytes);
    }
}

tree::Group* find_and_judge(const ActiveRow& active, const std::string& base, Worktrees worktrees,
                            tree::Planning& planning) {
    const Row& row = active.row;
    auto [treatment, expired] = handling_of(row.treated_as);
    const auto prover = std::make_shared<Prover>(active, planning);
    treatment.least_age = active.idle_time.value.value_or(Duration::max());
    treatment.row = active.number;
    treatment.description = row.treated_as == Class::worktree ? "" : replaced(row.name, {{"_", " "}});
    treatment.remedy = row.remedy;
    treatment.last_look = [prover, top = join(base, row.below)](const std::string& relative, Time modified) {
        return prover->objection_to(join(top, relative), modified);
    };
    tree::Group* group = planning.open(base, row.below, treatment);
    if (group == nullptr) return nullptr;
    group->find(row.treated_as == Class::worktree ? choose_checkout : matching_any(row.patterns));
    group->decide_by_age(expired);

    tree::Entries& entries = group->entries();
    for (tree::Entry& entry : entries.all) {
        planning.job().halt.check();
        Objection objection;
        if (row.treated_as == Class::log) objection = if_open(entry, group->top().device(), planning);
        if (!objection && (disposable(entry.reason) || row.treated_as == Class::version))
            objection = prover->objection_to(entries.path(entry), entry.modified);
        if (!objection && entry.reason == Reason::worktree_idle && worktrees == Worktrees::only_sized) {
            objection = {Reason::subsystem_filtered, "a worktree goes only with --all", "A sweep with --all."};
        }
        if (objection) group->overrule(entry, std::move(*objection));
    }
    return group;
}

} // namespace

void plan_rows(const std::vector<ActiveRow>& rows, Worktrees worktrees, tree::Planning& planning) {
    std::vector<const tree::Group*> earlier;
    for (const ActiveRow& active : rows) {
        if (!active.idle_time.value) continue;
        std::set<std::string> seen;
        for (const std::string& base : active.folders) {
            tree::Group* group = seen.insert(base).second ? find_and_judge(active, base, worktrees, planning) : nullptr;
            if (group == nullptr) continue;
            for (const tree::Group* other : earlier) discount(group->entries(), other->entries());
            planning.add(*group);
            earlier.push_back(group);
        }
    }
}

} // namespace awagc::tools
