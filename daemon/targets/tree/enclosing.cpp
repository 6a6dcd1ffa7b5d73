#include "daemon/targets/tree/enclosing.hpp"

#include "daemon/os/git_layout.hpp"

namespace awagc::tree {

std::shared_ptr<const EnclosingRepositories::Around> EnclosingRepositories::at(const std::string& folder) const {
    auto found = std::make_shared<Around>(Around{.path = folder});
    try {
        const auto git = os::git_folders_of(folder);
        // As for git, a `.git` without a HEAD is no repository.
        if (!git || !os::stat_path(join(git->own, "HEAD"), os::Links::keep)) {
            found->is_bare = is_within(folder, top_) && os::is_git_folder(folder);
            return found->is_bare ? found : nullptr;
        }
        found->tracked = os::read_index(git->own);
        if (folder != top_ && is_within(folder, top_)) found->repository.emplace(git->own, folder);
    } catch (const Failure& failure) {
        found->problem = failure.what();
    }
    return found;
}

std::shared_ptr<const EnclosingRepositories::Around> EnclosingRepositories::around(std::string_view folder) {
    std::vector<std::string> passed;
    std::shared_ptr<const Around> found;
    for (; !found && !folder.empty(); folder = folder.substr(0, folder.rfind('/'))) {
        if (const auto known = by_folder_.find(folder); known != by_folder_.end()) {
            found = known->second;
            break;
        }
        found = at(passed.emplace_back(folder));
    }
    for (std::string& each : passed) by_folder_.emplace(std::move(each), found);
    return found;
}

std::optional<gc::Decision> EnclosingRepositories::objection_to(const std::string& entry, os::FileType type) {
    const std::scoped_lock lock(mutex_);
    const auto found = around(std::string_view(entry).substr(0, entry.rfind('/')));
    if (!found) return std::nullopt;
    if (const auto& problem = found->problem) return gc::Decision{Reason::unreadable, *problem};
    if (found->is_bare) {
        if (name_of(entry).starts_with("tmp_")) return std::nullopt; // what an interrupted git leaves
        return gc::Decision{Reason::unsaved_work, "part of the repository " + found->path,
                            "Removing that repository whole."};
    }
    const std::string path = relative_to(entry, found->path) + (type == os::FileType::folder ? "/" : "");
    for (const std::string& sought : {normal(path), path}) {
        const auto tracked = std::ranges::lower_bound(found->tracked, sought, {}, &os::TrackedFile::path);
        if (tracked != found->tracked.end() && is_within(tracked->path, sought)) return gc::Decision{Reason::tracked};
    }
    try {
        const auto& repository = found->repository;
        if (!repository || repository->ignores(path)) return std::nullopt;
    } catch (const Failure& failure) {
        return gc::Decision{Reason::unreadable, failure.what()};
    }
    return gc::Decision{Reason::unsaved_work, "untracked in the repository " + found->path,
                        "That repository ignoring it, or removing it by hand."};
}

} // namespace awagc::tree
