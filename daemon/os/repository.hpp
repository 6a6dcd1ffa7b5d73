#pragma once

#include "daemon/os/dir.hpp"

#include <array>
#include <memory>

struct git_repository;

namespace awagc::os {

using ObjectId = std::array<unsigned char, 20>;
std::string to_hex(const ObjectId& id);

/// What a checkout's index says of one path.
struct TrackedFile {
    enum class Type : std::uint8_t { file, executable, symlink, submodule };

    std::string path;
    ObjectId id{};
    Type type{};
    bool is_conflicted = false;
    /// A sparse checkout leaves it out.
    bool may_be_absent = false;
    /// As the file was when git last found it unchanged. The size and the inode are cut to 32 bits.
    Stamp stamp;

    /// Whether `stat` shows by itself that the file is unchanged. `indexed` is when the index was written.
    [[nodiscard]] bool is_vouched_for_by(const Stat& stat, Time indexed) const;
};

/// In the order of their paths. Empty if there is no index.
std::vector<TrackedFile> read_index(const std::string& git_folder);

/// A git repository, read by libgit2. Reading runs nothing that the repository configures, and writes nothing to it.
/// For one thread at a time. Everything throws `Failure`.
class Repository {
public:
    /// `checkout` is taken for the working tree, whatever the repository's config says.
    explicit Repository(const std::string& git_folder, const std::optional<std::string>& checkout = {});

    struct Reference {
        std::string name;
        /// Nothing if it leads to no commit.
        std::optional<ObjectId> commit;
    };
    /// Named "HEAD" if it is detached, and otherwise as its branch is.
    [[nodiscard]] Reference head() const;
    [[nodiscard]] std::vector<Reference> references() const;
    /// Nothing if there is no such reference.
    [[nodiscard]] std::optional<ObjectId> commit_of(const std::string& reference) const;
    /// `commit` is in hex.
    [[nodiscard]] bool has_commit(const std::string& commit) const;
    /// How many commits `tips` lead to and `others` do not, counting no further than `limit`.
    [[nodiscard]] std::size_t commits_only_in(const std::vector<ObjectId>& tips, const std::vector<ObjectId>& others,
                                              std::size_t limit) const;
    /// Whether a merge, a rebase or the like has been begun and not ended.
    [[nodiscard]] bool is_in_mid_operation() const;
    [[nodiscard]] std::optional<std::string> setting(const std::string& name) const;

    /// How many paths differ between HEAD and the index.
    [[nodiscard]] std::size_t staged_count() const;
    /// `path` is relative to the checkout, and ends in a slash for a folder.
    [[nodiscard]] bool ignores(const std::string& path) const;
    /// Whether the regular file or symlink at this path would be stored as that object.
    [[nodiscard]] bool has_content(const Dir& folder, const DirEntry& entry, const TrackedFile& tracked) const;

    /// The only call that writes. It fails if the commit has gone, or the reference exists.
    void create_reference(const std::string& name, const std::string& commit) const;

private:
    std::unique_ptr<git_repository, void (*)(git_repository*)> raw_;
    std::string path_;
};

} // namespace awagc::os
