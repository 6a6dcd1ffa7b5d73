#pragma once

#include "daemon/targets/cleveragents/projects.hpp"
#include "daemon/targets/tree/find.hpp"
#include "daemon/targets/tree/recent.hpp"

namespace awagc::cleveragents {

/// What a sandbox's `.git` file says.
struct Origin {
    /// Nothing if it is no worktree.
    std::optional<std::string> repository;
    bool has_gone = false;
    std::optional<std::string> problem;
};
Origin origin_of(const std::string& sandbox);

/// Whose a sandbox is.
struct Ownership {
    enum class Basis : std::uint8_t {
        database,   ///< The project's database knows its plan.
        repository, ///< No database that was asked does, and it is a worktree of the project's repository.
        nothing,    ///< It has no owner, so the project collects it on nobody's behalf.
    };

    /// The root of the project that judges it. If none of the round may, the root or repository of its owner.
    std::string owner;
    Basis basis{};
    SandboxFacts facts;
};

/// Gives each sandbox to one of a round's projects, which alone judges it. All the round's targets share this, so the
/// work grows with the sandboxes plus the projects, and not with their product. Thread-safe.
class Owners {
public:
    struct Sandbox {
        std::string name;
        os::FileType type;
        Ownership ownership;
    };

    /// One project's part of a temp folder.
    struct Share {
        std::vector<Sandbox> own;
        // One project of the round lists these for all.
        std::vector<Sandbox> of_other_projects;
        tree::Found found;
    };

    /// `enrolled` is asked whenever the projects are read.
    Owners(std::vector<TargetSpec> members, Round::Specs enrolled, const os::TomlNode* our_settings);

    Share share_of(const std::string& root, const os::Dir& temp, const os::Halt& halt);
    /// For a last look: whose a sandbox is by what the databases say now.
    Ownership ownership_now(const std::string& temp, const std::string& sandbox);
    const Projects& projects() { return projects_.get(); }
    [[nodiscard]] bool has_member(const std::string& root) const { return member_roots_.contains(root); }

private:
    struct Division {
        std::mutex mutex;
        bool is_made = false;
        std::map<std::string, Share> by_root;
        std::vector<tree::Symlink> symlinks;
    };
    void divide(const os::Dir& temp, const os::Halt& halt, Division& division);

    std::set<std::string> member_roots_;
    std::function<Projects()> read_projects_;
    tree::Once<Projects> projects_{read_projects_};
    tree::Recent<Projects> projects_now_{read_projects_};
    std::mutex mutex_;
    std::map<std::string, Division> by_temp_;
};

} // namespace awagc::cleveragents
