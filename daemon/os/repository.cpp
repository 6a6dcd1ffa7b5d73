#include "daemon/os/repository.hpp"

#include <algorithm>
#include <cstring>
#include <fmt/ranges.h>
#include <git2.h>

namespace awagc::os {
namespace {

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

void check(int result, const std::string& path) {
    if (result >= 0) return;
    const git_error* error = git_error_last();
    throw Failure(Exit::failed,
                  fmt::format("git cannot read {}: {}", path, error != nullptr ? error->message : "no reason given"));
}

/// Calls a function of libgit2 whose first parameter gets the result.
template <class T, class... Parameters, class... Arguments>
Owned<T> make(const std::string& path, void (*release)(T*), int (*call)(T**, Parameters...), Arguments... arguments) {
    T* raw = nullptr;
    check(call(&raw, arguments...), path);
    return {raw, release};
}

/// Only when a repository is met, since it takes longer than a small plan.
void start_libgit2() {
    static const bool started = [] {
        git_libgit2_init();
        // None of these changes how refs, the index or the objects that are there are read.
        std::array harmless{"worktreeconfig", "partialclone", "preciousobjects", "relativeworktrees"};
        git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, harmless.data(), harmless.size());
        git_libgit2_opts(GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, 0);
        return true;
    }();
    std::ignore = started;
}

/// libgit2 would wait for ever on a FIFO.
void refuse_odd_files(const std::string& git_folder, std::initializer_list<const char*> names) {
    for (const char* name : names) {
        const auto stat = stat_path(join(git_folder, name));
        if (stat && stat->type != FileType::regular)
            throw Failure(Exit::failed, join(git_folder, name) + " is not a regular file");
    }
}

ObjectId id_of(const git_oid& oid) {
    ObjectId id{};
    std::memcpy(id.data(), std::data(oid.id), id.size());
    return id;
}

git_oid oid_of(const ObjectId& id) {
    git_oid oid{};
    git_oid_fromraw(&oid, id.data());
    return oid;
}

std::optional<ObjectId> commit_behind(git_reference* reference, const std::string& path) {
    git_object* commit = nullptr;
    const int result = git_reference_peel(&commit, reference, GIT_OBJECT_COMMIT);
    const Owned<git_object> owned(commit, git_object_free);
    const bool is_dangling = result == GIT_ENOTFOUND && git_reference_type(reference) == GIT_REFERENCE_SYMBOLIC;
    if (is_dangling || result == GIT_EPEEL || result == GIT_EINVALIDSPEC) return std::nullopt;
    check(result, path);
    return id_of(*git_object_id(commit));
}

TrackedFile::Type type_of(std::uint32_t mode) {
    switch (mode) {
    case GIT_FILEMODE_BLOB_EXECUTABLE: return TrackedFile::Type::executable;
    case GIT_FILEMODE_LINK: return TrackedFile::Type::symlink;
    case GIT_FILEMODE_COMMIT: return TrackedFile::Type::submodule;
    default: return TrackedFile::Type::file;
    }
}

} // namespace

std::string to_hex(const ObjectId& id) { return fmt::format("{:02x}", fmt::join(id, "")); }

bool TrackedFile::is_vouched_for_by(const Stat& stat, Time indexed) const {
    constexpr std::uint64_t low_bits = UINT32_MAX;
    // A file that changed in the instant in which the index was written can have changed again unnoticed.
    return stat.modified == stamp.modified && stat.changed == stamp.changed && stat.modified < indexed &&
           (stat.size & low_bits) == stamp.size && (stat.id.inode & low_bits) == stamp.id.inode;
}

std::vector<TrackedFile> read_index(const std::string& git_folder) {
    const std::string path = join(git_folder, "index");
    if (!stat_path(path)) return {};
    refuse_odd_files(git_folder, {"index"});
    start_libgit2();
    const auto index = make(path, git_index_free, git_index_open, path.c_str());
    std::vector<TrackedFile> files(git_index_entrycount(index.get()));
    for (std::size_t position = 0; TrackedFile& file : files) {
        const git_index_entry& entry = *git_index_get_byindex(index.get(), position++);
        file = {.path = entry.path,
                .id = id_of(entry.id),
                .type = type_of(entry.mode),
                .is_conflicted = git_index_entry_stage(&entry) != 0,
                .may_be_absent = (entry.flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE) != 0,
                .stamp = {{0, entry.ino},
                          entry.file_size,
                          time_from_epoch(entry.mtime.seconds, entry.mtime.nanoseconds),
                          time_from_epoch(entry.ctime.seconds, entry.ctime.nanoseconds)}};
    }
    return files;
}

Repository::Repository(const std::string& git_folder, const std::optional<std::string>& checkout)
    : raw_(nullptr, git_repository_free), path_(checkout.value_or(git_folder)) {
    refuse_odd_files(git_folder, {"HEAD", "index", "config", "commondir", "packed-refs", "info/exclude"});
    start_libgit2();
    constexpr unsigned as_it_is =
        GIT_REPOSITORY_OPEN_NO_SEARCH | GIT_REPOSITORY_OPEN_NO_DOTGIT | GIT_REPOSITORY_OPEN_BARE;
    raw_ = make(path_, git_repository_free, git_repository_open_ext, git_folder.c_str(), as_it_is, nullptr);
    if (checkout) check(git_repository_set_workdir(raw_.get(), checkout->c_str(), 0), path_);
}

Repository::Reference Repository::head() const {
    const auto head = make(path_, git_reference_free, git_reference_lookup, raw_.get(), "HEAD");
    const char* branch = git_reference_symbolic_target(head.get());
    if (branch != nullptr) return {branch, commit_of(branch)};
    return {"HEAD", commit_behind(head.get(), path_)};
}

std::vector<Repository::Reference> Repository::references() const {
    const auto iterator = make(path_, git_reference_iterator_free, git_reference_iterator_new, raw_.get());
    std::vector<Reference> all;
    for (git_reference* next = nullptr;;) {
        const int result = git_reference_next(&next, iterator.get());
        if (result == GIT_ITEROVER) return all;
        check(result, path_);
        const Owned<git_reference> reference(next, git_reference_free);
        all.push_back({git_reference_name(next), commit_behind(next, path_)});
    }
}

std::optional<ObjectId> Repository::commit_of(const std::string& reference) const {
    git_reference* found = nullptr;
    const int result = git_reference_lookup(&found, raw_.get(), reference.c_str());
    const Owned<git_reference> owned(found, git_reference_free);
    if (result == GIT_ENOTFOUND) return std::nullopt;
    check(result, path_);
    return commit_behind(found, path_);
}

bool Repository::has_commit(const std::string& commit) const {
    git_oid oid{};
    check(git_oid_fromstr(&oid, commit.c_str()), path_);
    return git_odb_exists(make(path_, git_odb_free, git_repository_odb, raw_.get()).get(), &oid) != 0;
}

std::size_t Repository::commits_only_in(const std::vector<ObjectId>& tips, const std::vector<ObjectId>& others,
                                        std::size_t limit) const {
    // This spares the walk, which a shallow clone would also fail.
    if (std::ranges::all_of(tips, [&](const ObjectId& tip) { return std::ranges::contains(others, tip); })) return 0;
    const auto walk = make(path_, git_revwalk_free, git_revwalk_new, raw_.get());
    git_oid oid{};
    for (const ObjectId& tip : tips) check(git_revwalk_push(walk.get(), &(oid = oid_of(tip))), path_);
    for (const ObjectId& other : others) check(git_revwalk_hide(walk.get(), &(oid = oid_of(other))), path_);
    std::size_t count = 0;
    for (int result = 0; count < limit && (result = git_revwalk_next(&oid, walk.get())) != GIT_ITEROVER; ++count)
        check(result, path_);
    return count;
}

bool Repository::is_in_mid_operation() const {
    const int state = git_repository_state(raw_.get());
    check(state, path_);
    return state != GIT_REPOSITORY_STATE_NONE;
}

std::optional<std::string> Repository::setting(const std::string& name) const {
    const auto config = make(path_, git_config_free, git_repository_config_snapshot, raw_.get());
    const char* value = nullptr;
    const int result = git_config_get_string(&value, config.get(), name.c_str());
    if (result == GIT_ENOTFOUND) return std::nullopt;
    check(result, path_);
    return value;
}

std::size_t Repository::staged_count() const {
    Owned<git_tree> tree(nullptr, git_tree_free);
    if (const auto commit = head().commit) {
        const git_oid oid = oid_of(*commit);
        tree = make(path_, git_tree_free, git_commit_tree,
                    make(path_, git_commit_free, git_commit_lookup, raw_.get(), &oid).get());
    }
    // The repository's config must not hide a staged submodule.
    git_diff_options options = GIT_DIFF_OPTIONS_INIT;
    options.ignore_submodules = GIT_SUBMODULE_IGNORE_NONE;
    return git_diff_num_deltas(
        make(path_, git_diff_free, git_diff_tree_to_index, raw_.get(), tree.get(), nullptr, &options).get());
}

bool Repository::ignores(const std::string& path) const {
    int ignored = 0;
    check(git_ignore_path_is_ignored(&ignored, raw_.get(), path.c_str()), path_);
    return ignored != 0;
}

bool Repository::has_content(const Dir& folder, const DirEntry& entry, const TrackedFile& tracked) const {
    git_oid oid{};
    const std::string path = folder.path_of(entry.name);
    if (entry.type == FileType::symlink) {
        const std::string target = folder.link(entry.name).value_or("");
        check(git_odb_hash(&oid, target.data(), target.size(), GIT_OBJECT_BLOB), path);
        return id_of(oid) == tracked.id;
    }
    check(git_odb_hashfile(&oid, path.c_str(), GIT_OBJECT_BLOB), path);
    if (id_of(oid) == tracked.id) return true;
    // Only libgit2's own filters apply, such as that for line endings. What another would make equal counts as
    // modified.
    return git_repository_hashfile(&oid, raw_.get(), path.c_str(), GIT_OBJECT_BLOB, tracked.path.c_str()) == 0 &&
           id_of(oid) == tracked.id;
}

void Repository::create_reference(const std::string& name, const std::string& commit) const {
    git_oid oid{};
    check(git_oid_fromstr(&oid, commit.c_str()), path_);
    make(path_, git_reference_free, git_reference_create, raw_.get(), name.c_str(), &oid, 0, "awagc: undo");
}

} // namespace awagc::os
