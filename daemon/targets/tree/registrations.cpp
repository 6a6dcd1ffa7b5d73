#include "daemon/targets/tree/registrations.hpp"

#include "base/text.hpp"
#include "daemon/gc/own_folder.hpp"
#include "daemon/os/remove.hpp"
#include "daemon/os/survey.hpp"
#include "daemon/targets/tree/git_work.hpp"

#include <mutex>
#include <unistd.h>

namespace awagc::tree {
namespace {

using Attachment = gc::WaitingItem::Attachment;

std::string repository_of(const Attachment& registration) { return parent_of(parent_of(registration.origin)); }

/// Whether a checkout in some trash had the path `named`. A copy of a worktree has the original's `.git` file, and
/// must not take the original's registration with it.
bool was_at(const std::string& named, const std::string& trash, const std::string& checkout) {
    const std::string folder = os::real_path(parent_of(trash));
    if (!is_within(named, folder)) return false;
    const std::string below = relative_to(named, folder);
    const std::string entry = below.substr(0, below.find('/'));
    return gc::is_trash_of(trash, entry) && trash + below.substr(entry.size()) == checkout;
}

bool is_left_behind(const std::string& registration) {
    const auto checkout = os::checkout_of(registration);
    return checkout && !os::stat_path(*checkout, os::Links::keep) &&
           !os::stat_path(join(registration, "locked"), os::Links::keep);
}

void drop_registration(const std::string& path, const os::Halt& halt) {
    const auto all = os::Dir::open(parent_of(path));
    const auto registration = all ? all->child(name_of(path)) : std::nullopt;
    if (!all || !registration) return;
    const auto entries = registration->list();
    if (!entries.empty() && !is_left_behind(path)) return;
    // `gitdir` goes last: after a kill, it is the next sweep's proof that the rest may go.
    for (const os::DirEntry& entry : entries) {
        if (entry.name != "gitdir") os::remove_tree(*registration, entry, halt);
    }
    registration->unlink("gitdir");
    all->remove_folder(name_of(path));
}

/// Both are two folders below the repository's.
void move_registration(const std::string& from, const std::string& to) {
    const auto repository = os::Dir::open(parent_of(parent_of(from)));
    const auto source = repository ? repository->child(name_of(parent_of(from))) : std::nullopt;
    if (!repository || !source) throw SystemFailure(ENOENT, "move", from);
    os::again_if_removed(
        [&] { source->move(name_of(from), repository->make_child(name_of(parent_of(to))), name_of(to)); });
}

bool is_checked_out(const std::string& repository, const std::string& branch) {
    return std::ranges::any_of(os::checkouts_of(repository), [&](const std::string& checkout) {
        const auto folders = os::git_folders_of(checkout);
        const auto head = folders ? os::File::open(join(folders->own, "HEAD")) : std::nullopt;
        return head && trim(head->contents(4096)) == "ref: " + branch;
    });
}

void check_way_back(const gc::UndoBatch& batch, const Attachment& registration) {
    const std::string repository = repository_of(registration);
    const auto refuse = [](const std::string& why) { throw Failure(Exit::failed, why); };
    const bool is_held = os::stat_path(batch.place_of(registration)).has_value();
    if (is_held && os::stat_path(registration.origin))
        refuse("another worktree has taken its registration, " + registration.origin);
    if (!is_held && !is_left_behind(registration.origin)) refuse("its registration has gone from " + repository);
    if (registration.state.empty()) return;

    const os::Repository git(repository);
    if (!git.has_commit(registration.state)) refuse("git has since removed its commit, " + registration.state);
    if (!registration.reference) return;
    const auto tip = git.commit_of(*registration.reference);
    const std::string branch = relative_to(*registration.reference, "refs/heads");
    if (tip && os::to_hex(*tip) != registration.state)
        refuse("its branch " + branch + " has moved from " + registration.state + "; rename that branch first");
    if (is_checked_out(repository, *registration.reference))
        refuse("its branch " + branch + " is checked out elsewhere now");
}

} // namespace

void drop_registrations(const os::Dir& parent, const std::string& trash, const os::Halt& halt) {
    std::mutex mutex;
    Repositories found;
    const auto survey =
        os::survey(parent, trash, halt, [&](const os::Dir& folder, const std::string& name, const os::Stat& stat) {
            if (!os::is_dot_git(name)) return;
            const std::scoped_lock lock(mutex);
            found.note(folder, name, stat);
        });
    if (survey && survey->error && !survey->has_mount) throw Failure(Exit::failed, *survey->error);
    for (const std::string& checkout : found.checkouts) {
        std::optional<os::GitFolders> folders;
        try {
            folders = os::git_folders_of(checkout);
        } catch (const SystemFailure&) {
            throw;
        } catch (const Failure&) { // NOLINT(bugprone-empty-catch): a `.git` file that is no pointer has no registration
        }
        if (!folders || !folders->is_linked()) continue;
        const auto named = os::checkout_of(folders->own);
        if (!named || was_at(*named, parent.path_of(trash), checkout)) drop_registration(folders->own, halt);
    }
}

void hold_registrations(const gc::UndoBatch& batch, const gc::WaitingItem& item) {
    for (const Attachment& registration : item.attachments.value_or(std::vector<Attachment>())) {
        const std::string place = batch.place_of(registration);
        if (os::stat_path(place) || !is_left_behind(registration.origin)) continue;
        finds_room([&] { move_registration(registration.origin, place); }); // else it waits where it is
    }
}

void put_back_with_registrations(const gc::UndoBatch& batch, const gc::WaitingItem& item) {
    const auto registrations = item.attachments.value_or(std::vector<Attachment>());
    batch.check_way_back(item);
    for (const Attachment& registration : registrations) check_way_back(batch, registration);
    // The worktree comes last, so that it is whole once it is there.
    for (const Attachment& registration : registrations) {
        if (const auto& branch = registration.reference) {
            const os::Repository git(repository_of(registration));
            if (!git.commit_of(*branch)) git.create_reference(*branch, registration.state);
        }
        const std::string place = batch.place_of(registration);
        if (os::stat_path(place)) move_registration(place, registration.origin);
        ::rmdir(parent_of(place).c_str()); // unless another worktree uses it
    }
    batch.move_back(item);
}

} // namespace awagc::tree
