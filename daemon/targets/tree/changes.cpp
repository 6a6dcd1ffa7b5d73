#include "daemon/targets/tree/changes.hpp"

#include "base/text.hpp"
#include "daemon/os/walk.hpp"

#include <fnmatch.h>
#include <sys/stat.h>

namespace awagc::tree {
namespace {

using os::FileType;
using os::TrackedFile;

bool a_build_makes_again(std::string_view folder) {
    constexpr auto names = std::to_array<std::string_view>(
        {"node_modules", "target", "build", "dist", ".next", ".nuxt", ".svelte-kit", ".turbo", ".parcel-cache", ".venv",
         "venv", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox", ".gradle", "DerivedData"});
    return std::ranges::contains(names, folder);
}

bool have_same_bytes(const os::File& one, const std::string& other_path, const os::Halt& halt) {
    const auto stat = os::peek(other_path, os::Links::keep);
    const auto other = stat && stat->type == FileType::regular ? os::File::open(other_path) : std::nullopt;
    if (!other || other->stat().size != one.stat().size) return false;
    for (std::array<char, 16384> ours{}, theirs{};; halt.check()) {
        const std::size_t count = one.read(ours.data(), ours.size());
        if (other->read(theirs.data(), theirs.size()) != count || ours != theirs) return false;
        if (count == 0) return true;
    }
}

class Comparer final : public os::Visitor {
public:
    Comparer(const os::GitFolders& folders, const os::Repository& repository, IgnoredFiles ignored,
             const os::Halt& halt)
        : folders_(folders), repository_(repository), ignored_(ignored), halt_(halt),
          indexed_(os::stat_path(join(folders.own, "index")).value_or(os::Stat()).modified),
          files_(os::read_index(folders.own)), seen_(files_.size()) {}

    os::Step visit(const os::Place& place) override {
        const auto& [name, type] = place.entry;
        if (os::is_dot_git(name)) {
            if (place.depth > 0) ++changes_.untracked; // a repository that is no submodule
            return os::Step::pass;
        }
        const std::string path = place.relative();
        const TrackedFile* tracked = find(path);
        if (type == FileType::folder) return visit_folder(place, path, tracked);
        if (tracked != nullptr) {
            if (!is_unchanged(place, *tracked)) ++changes_.modified;
        } else if (type == FileType::regular || type == FileType::symlink) {
            is_ignored(place, path) ? count_ignored(place, path) : static_cast<void>(++changes_.untracked);
        }
        return os::Step::pass;
    }

    /// libgit2 drops a `!name` line that undoes a pattern of another file, and so ignores more than git does.
    void listed(const os::Dir& folder, std::vector<os::DirEntry>& entries) override {
        const auto found = std::ranges::find(entries, ".gitignore", &os::DirEntry::name);
        if (found != entries.end() && found->type != FileType::symlink) note_exceptions(folder.file(found->name));
        if (std::exchange(is_top_, false)) note_exceptions(os::File::open(join(folders_.common, "info/exclude")));
    }

    void found_mount(const os::Place& place) override {
        throw os::MountInTheWay(place.folder.path_of(place.entry.name));
    }
    void failed(const os::Place& /*place*/, const Failure& failure) override { throw Failure(failure); }

    Changes result() && {
        for (std::size_t position = 0; position < files_.size(); ++position) {
            const TrackedFile& file = files_[position];
            if (!seen_[position] && !file.may_be_absent && !file.is_conflicted) ++changes_.deleted;
        }
        changes_.staged = repository_.staged_count();
        return std::move(changes_);
    }

private:
    const TrackedFile* find(const std::string& path) {
        const auto found = std::ranges::lower_bound(files_, path, {}, &TrackedFile::path);
        if (found == files_.end() || found->path != path) return nullptr;
        seen_[static_cast<std::size_t>(found - files_.begin())] = true;
        return &*found;
    }

    /// `folder` ends in a slash.
    [[nodiscard]] bool tracks_something_in(const std::string& folder) const {
        const auto first = std::ranges::lower_bound(files_, folder, {}, &TrackedFile::path);
        return first != files_.end() && first->path.starts_with(folder);
    }

    /// A folder with tracked files is source, whatever it is called.
    [[nodiscard]] bool is_built(std::string folder) const {
        for (; !folder.empty(); folder = parent_of(folder)) {
            if (a_build_makes_again(name_of(folder)) && !tracks_something_in(folder + '/')) return true;
        }
        return false;
    }

    os::Step visit_folder(const os::Place& place, const std::string& path, const TrackedFile* tracked) {
        if (tracked != nullptr && tracked->type != TrackedFile::Type::submodule) ++changes_.modified;
        // A submodule's checkout is examined as a repository of its own.
        if (tracked != nullptr && place.folder.stat(join(place.entry.name, ".git"))) return os::Step::pass;
        const std::string inside = path + '/';
        if (tracks_something_in(inside) || !is_ignored(place, inside)) return os::Step::enter;
        return ignored_ == IgnoredFiles::count && !a_build_makes_again(place.entry.name) ? os::Step::enter
                                                                                         : os::Step::pass;
    }

    bool is_unchanged(const os::Place& place, const TrackedFile& tracked) {
        const auto stat = place.folder.stat(place.entry.name);
        const bool is_link = tracked.type == TrackedFile::Type::symlink;
        if (!stat || tracked.is_conflicted || stat->type != (is_link ? FileType::symlink : FileType::regular))
            return false;
        const bool mode_differs =
            ((stat->permissions & S_IXUSR) != 0) != (tracked.type == TrackedFile::Type::executable);
        if (!is_link && mode_differs && repository_.setting("core.filemode") != "false") return false;
        return tracked.is_vouched_for_by(*stat, indexed_) ||
               repository_.has_content(place.folder, place.entry, tracked);
    }

    void note_exceptions(const std::optional<os::File>& file) {
        if (!file) return;
        const std::string folder = parent_of(file->path());
        for (const std::string& line : split(file->contents(16 << 20), '\n')) {
            const auto parts = line.starts_with('!') ? split(trim(line.substr(1)), '/') : std::vector<std::string>();
            if (parts.empty() || line.contains('*')) continue; // libgit2 keeps one with a wildcard
            exceptions_.emplace_back(name_of(folder) == "info" ? "/" : folder, parts.back());
        }
    }

    [[nodiscard]] bool is_ignored(const os::Place& place, const std::string& path) const {
        const auto may_be_excepted = [&](const auto& exception) {
            return ::fnmatch(exception.second.c_str(), place.entry.name.c_str(), 0) == 0 &&
                   is_within(place.folder.path(), exception.first);
        };
        return std::ranges::none_of(exceptions_, may_be_excepted) && repository_.ignores(path);
    }

    void count_ignored(const os::Place& place, const std::string& path) {
        if (ignored_ == IgnoredFiles::do_not_count || place.entry.type != FileType::regular) return;
        if (is_built(std::string(place.above)) || place.entry.name == ".DS_Store") return;
        const auto file = place.folder.file(place.entry.name);
        const bool has_main_checkout = folders_.is_linked() && os::is_dot_git(name_of(folders_.common));
        if (!file || (has_main_checkout && have_same_bytes(*file, join(parent_of(folders_.common), path), halt_)))
            return;
        if (changes_.ignored++ == 0) changes_.first_ignored = path;
    }

    const os::GitFolders& folders_;
    const os::Repository& repository_;
    IgnoredFiles ignored_;
    const os::Halt& halt_;
    /// Read before the index is, so that it is never later than the index that we have.
    Time indexed_;
    std::vector<TrackedFile> files_;
    std::vector<bool> seen_;
    /// The folder below which each applies, and the last part of its pattern.
    std::vector<std::pair<std::string, std::string>> exceptions_;
    bool is_top_ = true;
    Changes changes_;
};

} // namespace

Changes changes_in(const std::string& checkout, const os::GitFolders& folders, const os::Repository& repository,
                   IgnoredFiles ignored, const os::Halt& halt) {
    const auto top = os::Dir::open(checkout);
    if (!top) throw SystemFailure(ENOENT, "open", checkout);
    Comparer comparer(folders, repository, ignored, halt);
    os::walk(*top, comparer, halt);
    return std::move(comparer).result();
}

} // namespace awagc::tree
