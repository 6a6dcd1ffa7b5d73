#pragma once

#include "base/environment.hpp"
#include "base/time.hpp"
#include "daemon/gc/setting.hpp"

namespace awagc::cleveragents {

constexpr const char* data_folder_name = ".cleveragents";

/// Where one project's CleverAgents state is.
struct Layout {
    Layout(std::string project, const Environment& environment);

    /// The database in use, which may not exist. Empty if there is none that is a file.
    [[nodiscard]] std::string database() const;
    /// Every file that may be a database of this project.
    [[nodiscard]] std::vector<std::string> possible_databases() const;

    std::string root;
    std::string home;
    gc::Sourced<std::string> data;
    gc::Sourced<std::string> logs;
    gc::Sourced<std::string> temp;
    /// What the database URL names, if there is one.
    gc::Sourced<std::string> named_database;
    /// The URL names a server, which we cannot ask.
    bool database_is_remote = false;
    /// How long an enrolled project keeps the sandboxes of its finished plans.
    Duration sandbox_limit{};
};

/// Lists other projects, which takes time, when they are needed.
using Projects = std::function<std::vector<Layout>()>;

template <class T>
bool is_default(const gc::Sourced<T>& setting) {
    return setting.source.is_built_in();
}

} // namespace awagc::cleveragents
