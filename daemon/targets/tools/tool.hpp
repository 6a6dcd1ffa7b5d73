#pragma once

#include "base/environment.hpp"
#include "base/time.hpp"
#include "proto/reasons.hpp"

/// What is known of an agent tool's leftovers, as data. docs/tools.md has the evidence for each row.
namespace awagc::tools {

/// Ways of writing one folder, of which the first that can be used counts. Each is an absolute path, or begins with
/// `~` or with a `$VARIABLE`, which must be set. `$PATH` stands for each of its folders, `%u` is the user's id, and
/// `linux:` keeps one to that system.
using Choices = std::vector<std::string>;
/// The folders in which a tool keeps one kind of thing.
using Place = std::vector<Choices>;

/// Decides a row's kind, its reasons, its idle time, and what happens to git work in it.
enum class Class : std::uint8_t { log, temp, staging, version, worktree, history };

/// What must be shown of an entry besides that it is idle, and that no process uses it.
enum class Proof : std::uint8_t {
    none,
    /// No file in the witness folder names a running process whose session the entry's path names.
    session_has_ended,
    /// The witness file does not name it.
    not_listed,
    /// The witness symlink leads to a later version, and no symlink or script beside any witness leads to this one.
    superseded,
    /// No process works in, or was started on, the repository whose pack it is.
    repository_is_idle,
};

struct Row {
    /// Its key in the config.
    std::string_view name;
    Class treated_as;
    Place place;
    /// A folder below the place, reached through no symlink.
    std::string_view below;
    /// Globs below that. One that ends in a slash takes folders, and any other regular files. A worktree is any
    /// checkout there, and needs none.
    std::vector<std::string_view> patterns;
    Proof proof = Proof::none;
    Place witness;
    /// How the tool itself shrinks its history.
    std::string_view remedy;
};

struct Tool {
    std::string_view name;
    /// The first of their folders that exists is the target's root.
    std::vector<Row> rows;
    /// The folder that it has in a project, if that gets a `worktrees` folder.
    std::string_view in_project;
};

const std::vector<Tool>& all_tools();
/// The one row of a tool's target in a project.
Row row_in_project(const Tool& tool, const std::string& root);

/// Without those that cannot be used. Looks at no disk.
std::vector<std::string> folders_of(const Place& place, const Environment& environment, const std::string& home);
/// The variables that any row reads.
std::vector<std::string_view> variables_of_tools();

} // namespace awagc::tools
