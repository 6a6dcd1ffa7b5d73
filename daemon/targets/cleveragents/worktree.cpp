#include "daemon/targets/cleveragents/worktree.hpp"

#include "base/text.hpp"
#include "daemon/os/remove.hpp"
#include "daemon/targets/cleveragents/plans.hpp"

namespace awagc::cleveragents {
namespace {

constexpr std::size_t pointer_size_limit = 64 << 10;

/// The path in one of git's pointer files, which may be relative to its folder.
std::optional<std::string> read_pointer(const os::Dir& folder, const std::string& name, std::string_view prefix) {
    const auto stat = folder.stat(name);
    const auto file = stat && stat->type == os::FileType::regular ? folder.file(name) : std::nullopt;
    if (!file) return std::nullopt;
    const std::string text = file->contents(pointer_size_limit);
    if (!text.starts_with(prefix)) return std::nullopt;
    return os::real_path(absolute_from(folder.path(), trim(std::string_view(text).substr(prefix.size()))));
}

bool names_a_vanished_sandbox(const os::Dir& registration, const os::Dir& temp) {
    const auto git_file = read_pointer(registration, "gitdir", "");
    if (!git_file) return false;
    const std::string sandbox = parent_of(*git_file);
    return parent_of(sandbox) == temp.path() && sandbox_suffix(name_of(sandbox)) && !temp.stat(name_of(sandbox));
}

} // namespace

std::string Worktree::repository() const { return parent_of(parent_of(parent_of(registration))); }

bool Worktree::locked() const { return os::stat_path(join(registration, "locked"), os::Links::keep).has_value(); }

std::optional<Worktree> worktree_of(const os::Dir& temp, const std::string& sandbox) {
    const auto folder = temp.child(sandbox);
    const auto registration = folder ? read_pointer(*folder, ".git", "gitdir:") : std::nullopt;
    if (!registration || name_of(parent_of(*registration)) != "worktrees") return std::nullopt;
    return Worktree{*registration};
}

void drop_registration(const os::Dir& temp, const std::string& name, const os::Halt& halt) {
    const auto worktree = worktree_of(temp, name);
    if (!worktree || worktree->locked()) return;
    const auto all = os::Dir::open(parent_of(worktree->registration));
    const auto registration = all ? all->child(name_of(worktree->registration)) : std::nullopt;
    if (!all || !registration) return;
    const auto entries = registration->list();
    if (!entries.empty() && !names_a_vanished_sandbox(*registration, temp)) return;
    // `gitdir` goes last: after a kill, it is the next sweep's proof that the rest may go.
    for (const os::DirEntry& entry : entries) {
        if (entry.name != "gitdir") os::remove_tree(*registration, entry, halt);
    }
    registration->unlink("gitdir");
    all->remove_folder(name_of(worktree->registration));
}

} // namespace awagc::cleveragents
