#include "daemon/targets/tree/git_work.hpp"

#include "base/environment.hpp"
#include "base/text.hpp"
#include "daemon/os/survey.hpp"

#include <fmt/ranges.h>
#include <map>
#include <mutex>

namespace awagc::tree {
namespace {

using os::ObjectId;

/// A person needs to know that there are many, and counting a whole history takes long.
constexpr std::size_t commit_count_limit = 100;

std::string commits(std::size_t count) {
    return fmt::format("{}{} commit{}", count, count == commit_count_limit ? " or more" : "", count == 1 ? "" : "s");
}

std::string branch_to_save(const ObjectId& head) { return "branch saved-" + os::to_hex(head).substr(0, 8); }

/// A clone of a folder that has since been deleted is the only copy, whatever its remote-tracking branches say.
bool remote_has_gone(const os::Repository& repository, const std::string& where, const std::string& reference) {
    const auto parts = split(reference, '/');
    std::string url = repository.setting("remote." + parts.at(2) + ".url").value_or("");
    if (url.starts_with("file://")) url.erase(0, std::string_view("file://").size());
    if (url.empty() || (!url.starts_with('/') && url.contains(':'))) return false;
    const std::string path = absolute_from(where, expand_home(url, lookup(process_environment(), "HOME").value_or("")));
    return !os::stat_path(path) && !os::stat_path(path + ".git");
}

class Examiner {
public:
    Examiner(const std::string& entry, GitRule rule, const os::Halt& halt) : entry_(entry), rule_(rule), halt_(halt) {}

    GitFindings run(const Repositories& repositories) && {
        try {
            if (repositories.fifo && rule_ != GitRule::nothing)
                throw Failure(Exit::failed, *repositories.fifo + " is not a regular file");
            for (const std::string& checkout : repositories.checkouts) examine_checkout(checkout);
            for (const std::string& folder : repositories.git_folders) examine_git_folder(folder);
        } catch (const Failure& failure) {
            if (!findings_.objection && found_.empty() && rule_ != GitRule::nothing)
                findings_.objection = {Reason::unreadable, failure.what()};
        }
        if (!found_.empty() && !findings_.objection) {
            findings_.objection = {Reason::unsaved_work, fmt::format("{}", fmt::join(found_, "; ")),
                                   fmt::format("{}", fmt::join(remedies_, "\n"))};
        }
        return std::move(findings_);
    }

private:
    /// `save` and `discard` are git's arguments, or empty.
    void found(const std::string& where, const std::string& what, const std::vector<std::string>& save,
               const std::vector<std::string>& discard) {
        const bool is_top = where == entry_;
        found_.push_back(is_top ? what : (is_within(where, entry_) ? relative_to(where, entry_) : where) + ": " + what);
        for (const auto& [verb, steps] : {std::pair("Saving it:", &save), std::pair("Or discarding it:", &discard)}) {
            if (!steps->empty()) remedies_.emplace_back(verb);
            for (const std::string& step : *steps)
                remedies_.push_back(fmt::format("git -C {} {}", shell_quoted(where), step));
        }
    }

    void examine_checkout(const std::string& checkout) {
        halt_.check();
        const auto folders = os::git_folders_of(checkout);
        if (!folders) throw Failure(Exit::failed, join(checkout, ".git") + " leads nowhere");
        own_folders_.push_back(folders->own);
        if (folders->is_locked()) {
            findings_.objection = {Reason::in_use, "git has the worktree locked",
                                   "Unlocking it:\ngit -C " + shell_quoted(checkout) + " worktree unlock ."};
        }
        if (folders->repository_has_gone()) {
            if (rule_ == GitRule::nothing || rule_ == GitRule::unsaved_work_unless_orphaned) return;
            return found(checkout,
                         "its repository has gone from " + folders->common + ", so these files may be the only copy",
                         {}, {});
        }
        if (!os::stat_path(folders->own))
            throw Failure(Exit::failed, "git no longer knows " + checkout + " as a worktree");
        gc::WaitingItem::Attachment* registration = nullptr;
        if (folders->is_linked() && !is_within(folders->own, entry_) && is_registered(checkout, *folders)) {
            registration = &findings_.registrations.emplace_back(
                gc::WaitingItem::Attachment{folders->own, relative_to(checkout, entry_)});
        }

        const os::Repository repository(folders->own, checkout);
        const os::Repository::Reference head = repository.head();
        if (checkout == entry_ && head.name.starts_with("refs/heads/"))
            findings_.branch = relative_to(head.name, "refs/heads");
        if (registration != nullptr && head.commit) {
            if (head.name != "HEAD") registration->reference = head.name;
            registration->state = os::to_hex(*head.commit);
        }
        if (rule_ == GitRule::nothing) return;
        examine_files(checkout, *folders, repository);
        if (repository.is_in_mid_operation())
            found(checkout, "a merge, rebase or the like is under way", {"status"}, {});
        if (folders->is_linked()) {
            examine_registration(checkout, *folders, repository);
        } else if (is_within(folders->own, entry_) && os::is_dot_git(name_of(folders->own))) {
            examine_history(checkout, folders->own, repository);
        }
    }

    /// A copy of a worktree has the original's `.git` file, and no registration of its own. The original may have
    /// been moved, so a registration that names a missing checkout is not this one's either.
    static bool is_registered(const std::string& checkout, const os::GitFolders& folders) {
        return os::checkout_of(folders.own) == os::real_path(checkout);
    }

    void examine_files(const std::string& checkout, const os::GitFolders& folders, const os::Repository& repository) {
        const auto ignored =
            rule_ == GitRule::unsaved_and_ignored_work ? IgnoredFiles::count : IgnoredFiles::do_not_count;
        const Changes changes = changes_in(checkout, folders, repository, ignored, halt_);
        std::vector<std::string> parts;
        for (const auto& [count, name] : {std::pair(changes.modified, "modified"),
                                          {changes.deleted, "deleted"},
                                          {changes.staged, "staged"},
                                          {changes.untracked, "untracked"}}) {
            if (count > 0) parts.push_back(fmt::format("{} {}", count, name));
        }
        std::vector<std::string> save{"add --all", "commit"};
        if (const auto head = parts.empty() ? os::Repository::Reference() : repository.head();
            head.name == "HEAD" && head.commit)
            save.push_back(branch_to_save(*head.commit));
        if (!parts.empty())
            found(checkout, fmt::format("{}", fmt::join(parts, ", ")), save, {"reset --hard", "clean -d --force"});
        if (changes.ignored == 0) return;
        found(checkout, fmt::format("{} ignored, such as {}", changes.ignored, changes.first_ignored),
              {"status --ignored"}, {"clean -dX --force"});
    }

    /// A linked worktree's branches and stashes are the repository's, but its HEAD and its submodules go with it.
    void examine_registration(const std::string& checkout, const os::GitFolders& folders,
                              const os::Repository& repository) {
        if (const auto head = repository.head(); head.name == "HEAD" && head.commit) {
            std::vector<ObjectId> lasting;
            for (const auto& [name, commit] : repository.references()) {
                const bool lasts = name.starts_with("refs/heads/") || name.starts_with("refs/tags/") ||
                                   name.starts_with("refs/remotes/");
                if (commit && lasts) lasting.push_back(*commit);
            }
            if (const std::size_t count = repository.commits_only_in({*head.commit}, lasting, commit_count_limit)) {
                found(checkout, commits(count) + " on a detached HEAD", {branch_to_save(*head.commit)},
                      {"worktree remove --force ."});
            }
        }
        const auto registration = is_within(folders.own, entry_) ? std::nullopt : os::Dir::open(folders.own);
        if (!registration) return;
        std::mutex mutex;
        Repositories submodules;
        const auto modules = os::survey(*registration, "modules", halt_,
                                        [&](const os::Dir& folder, const std::string& name, const os::Stat& stat) {
                                            const std::scoped_lock lock(mutex);
                                            submodules.note(folder, name, stat);
                                        });
        if (modules && modules->error) throw Failure(Exit::failed, *modules->error);
        for (const std::string& folder : submodules.git_folders) examine_git_folder(folder);
    }

    void examine_git_folder(const std::string& folder) {
        halt_.check();
        if (rule_ == GitRule::nothing) return;
        const os::Repository repository(folder);
        examine_history(folder, folder, repository);
        // Such a repository does not say where its checkout is.
        if (repository.setting("core.bare") == "false" && !folder.contains("/modules/") &&
            !std::ranges::contains(own_folders_, folder)) {
            found(folder, "made with --separate-git-dir, so a checkout elsewhere may use it", {}, {});
        }
    }

    /// For a repository that would go whole.
    void examine_history(const std::string& where, const std::string& git_folder, const os::Repository& repository) {
        std::vector<ObjectId> local;
        std::vector<ObjectId> pushed;
        std::map<std::string, bool> remote_is_there;
        if (const auto head = repository.head().commit) local.push_back(*head);
        for (const auto& [name, commit] : repository.references()) {
            if (name == "refs/stash") {
                found(where, "a stash", {"stash pop"}, {"stash clear"});
            } else if (commit && name.starts_with("refs/remotes/")) {
                const auto [remote, is_new] = remote_is_there.try_emplace(split(name, '/').at(2));
                if (is_new) remote->second = !remote_has_gone(repository, where, name);
                (remote->second ? pushed : local).push_back(*commit);
            } else if (commit) {
                local.push_back(*commit);
            }
        }
        if (const std::size_t count = repository.commits_only_in(local, pushed, commit_count_limit)) {
            found(where, commits(count) + " that no remote has", {"log --oneline --all --not --remotes", "push --all"},
                  {});
        }
        for (const std::string& checkout : os::checkouts_of(git_folder)) {
            if (is_within(checkout, entry_)) continue;
            found(where, "it is the repository of " + checkout, {}, {"worktree remove " + shell_quoted(checkout)});
        }
    }

    const std::string& entry_;
    GitRule rule_;
    const os::Halt& halt_;
    GitFindings findings_;
    /// Those of the checkouts in the entry.
    std::vector<std::string> own_folders_;
    std::vector<std::string> found_;
    std::vector<std::string> remedies_;
};

} // namespace

bool Repositories::is_of_interest(const os::Dir& folder, const std::string& name, const os::Stat& stat) {
    const std::string_view path = folder.path();
    return name == "HEAD" || stat.type == os::FileType::other ||
           os::is_dot_git(name.empty() ? path.substr(path.rfind('/') + 1) : name);
}

void Repositories::note(const os::Dir& folder, const std::string& name, const os::Stat& stat) {
    if (!is_of_interest(folder, name, stat)) return;
    const std::string path = folder.path_of(name);
    if (stat.type == os::FileType::other) {
        if (path.contains("/.git")) fifo = path;
    } else if (name != "HEAD") {
        checkouts.push_back(parent_of(path));
    } else if (!os::is_dot_git(name_of(folder.path())) && os::is_git_folder(folder.path())) {
        git_folders.push_back(folder.path());
    }
}

GitFindings examine(const std::string& entry, const Repositories& repositories, GitRule rule, const os::Halt& halt) {
    return Examiner(entry, rule, halt).run(repositories);
}

} // namespace awagc::tree
