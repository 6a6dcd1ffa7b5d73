#include "daemon/os/git_layout.hpp"

#include "base/text.hpp"

namespace awagc::os {
namespace {

constexpr std::size_t pointer_size_limit = 64 << 10;

/// The path in one of git's pointer files, which may be relative to its folder.
std::optional<std::string> read_pointer(const std::string& folder, const char* name, std::string_view prefix) {
    const auto file = File::open(join(folder, name));
    if (!file) return std::nullopt;
    const std::string text = file->contents(pointer_size_limit);
    const std::string_view path = text.starts_with(prefix) ? trim(std::string_view(text).substr(prefix.size())) : "";
    if (path.empty()) throw Failure(Exit::failed, file->path() + " does not say where its repository is");
    return real_path(absolute_from(folder, path));
}

/// A submodule's folder lies elsewhere than its checkout, and its config says where that is.
std::optional<std::string> main_checkout_of(const std::string& common) {
    if (is_dot_git(name_of(common))) return parent_of(common);
    const auto config = File::open(join(common, "config"));
    for (const std::string& line : split(config ? config->contents(1 << 20) : "", '\n')) {
        constexpr std::string_view key = "worktree = ";
        if (trim(line).starts_with(key)) return real_path(absolute_from(common, trim(line).substr(key.size())));
    }
    return std::nullopt;
}

} // namespace

bool is_dot_git(std::string_view name) { return name.size() == 4 && name.front() == '.' && lower(name) == ".git"; }

bool is_git_folder(const std::string& path) {
    return stat_path(join(path, "HEAD"), Links::keep) && stat_path(join(path, "objects")) &&
           (stat_path(join(path, "refs")) || stat_path(join(path, "packed-refs")));
}

std::optional<GitFolders> git_folders_of(const std::string& checkout) {
    const std::string dot_git = join(checkout, ".git");
    const auto stat = stat_path(dot_git);
    if (!stat) return std::nullopt;
    const std::string own = stat->type == FileType::folder
                                ? real_path(dot_git)
                                : read_pointer(checkout, ".git", "gitdir:").value_or(dot_git);
    const bool is_registration = stat->type != FileType::folder && name_of(parent_of(own)) == "worktrees";
    return GitFolders{own, is_registration ? parent_of(parent_of(own)) : own};
}

std::optional<GitFolders> git_folders_around(std::string folder) {
    for (;; folder = parent_of(folder)) {
        if (auto found = git_folders_of(folder); found && stat_path(join(found->own, "HEAD"), Links::keep))
            return found;
        if (folder.size() <= 1) return std::nullopt;
    }
}

std::optional<std::string> checkout_of(const std::string& registration) {
    const auto dot_git = read_pointer(registration, "gitdir", "");
    return dot_git ? std::optional(parent_of(*dot_git)) : std::nullopt;
}

std::vector<std::string> checkouts_of(const std::string& common) {
    std::vector<std::string> checkouts;
    const auto add = [&](const std::optional<std::string>& checkout) {
        if (checkout && stat_path(*checkout)) checkouts.push_back(*checkout);
    };
    add(main_checkout_of(common));
    if (const auto registrations = Dir::open(join(common, "worktrees"))) {
        for (const DirEntry& entry : registrations->list()) add(checkout_of(registrations->path_of(entry.name)));
    }
    return checkouts;
}

} // namespace awagc::os
