#pragma once

#include "base/environment.hpp"
#include "daemon/gc/setting.hpp"

namespace awagc::cleveragents {

constexpr const char* data_folder_name = ".cleveragents";

/// Where one project's CleverAgents state is. A place that a variable names is the user's own doing, and may be reached
/// through a symlink. One that is only the usual place may not, since a cloned repository can hold a symlink.
struct Layout {
    Layout(std::string project, const Environment& environment);

    /// The database in use, which may not exist. Empty if there is none that is a file.
    [[nodiscard]] std::string database() const;
    /// Every file that may be a database of this project.
    [[nodiscard]] std::vector<std::string> possible_databases() const;
    [[nodiscard]] gc::Sourced<std::string> logs() const;

    std::string root;
    std::string home;
    std::optional<gc::Sourced<std::string>> named_data;
    std::optional<gc::Sourced<std::string>> named_logs;
    /// What the database URL names. Its value is empty if that is no file.
    std::optional<gc::Sourced<std::string>> named_database;
    /// The URL names a server, which we cannot ask.
    bool database_is_remote = false;
    gc::Sourced<std::string> data;
    gc::Sourced<std::string> temp;
};

} // namespace awagc::cleveragents
