#pragma once

#include "daemon/gc/undo_batch.hpp"
#include "daemon/targets/tree/changes.hpp"

/// Whether removing an entry would lose something that git holds nowhere else.
namespace awagc::tree {

/// The repositories and checkouts that a survey came upon, as absolute paths.
struct Repositories {
    /// Folders with a `.git`.
    std::vector<std::string> checkouts;
    /// Repositories' own folders under any other name: bare ones, and those of submodules.
    std::vector<std::string> git_folders;
    /// Git would wait for ever on this, so it keeps them from being read.
    std::optional<std::string> fifo;

    [[nodiscard]] bool empty() const { return checkouts.empty() && git_folders.empty(); }
    /// Whether `note` has anything to note of a file or folder, which is given as to an `os::Notice`.
    static bool is_of_interest(const os::Dir& folder, const std::string& name, const os::Stat& stat);
    void note(const os::Dir& folder, const std::string& name, const os::Stat& stat);
};

/// How much of git's work keeps an entry. A locked worktree always does.
enum class GitRule : std::uint8_t {
    nothing,
    unsaved_work,
    /// The same, but a worktree whose repository has gone may go.
    unsaved_work_unless_orphaned,
    unsaved_and_ignored_work,
};

struct GitFindings {
    std::optional<gc::Decision> objection;
    /// Those of the linked worktrees in it, which go with it.
    std::vector<gc::WaitingItem::Attachment> registrations;
    /// The branch of the checkout at its top.
    std::string branch;
};

GitFindings examine(const std::string& entry, const Repositories& repositories, GitRule rule, const os::Halt& halt);

} // namespace awagc::tree
