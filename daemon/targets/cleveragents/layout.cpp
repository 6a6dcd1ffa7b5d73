#include "daemon/targets/cleveragents/layout.hpp"

#include "base/paths.hpp"
#include "daemon/os/stat.hpp"

namespace awagc::cleveragents {

using Located = gc::Sourced<std::string>;

Layout::Layout(std::string project, const Environment& environment)
    : root(std::move(project)), home(lookup(environment, "HOME").value_or("")) {
    const auto resolve = [&](std::string_view path) { return absolute_from(root, expand_home(path, home)); };
    const auto named_by = [&](std::initializer_list<const char*> variables) -> std::optional<Located> {
        for (const char* variable : variables) {
            if (const auto value = lookup(environment, variable))
                return Located{os::real_path(resolve(*value)), gc::Source::variable(variable)};
        }
        return std::nullopt;
    };
    named_data = named_by({"CLEVERAGENTS_DATA_DIR"});
    named_logs = named_by({"CLEVERAGENTS_LOG_DIR"});
    data = named_data.value_or(Located{join(root, data_folder_name)});
    const auto named_temp = named_by({"TMPDIR", "TEMP", "TMP"});
    temp = named_temp ? *named_temp : Located{os::real_path("/tmp")};

    const auto url = lookup(environment, "CLEVERAGENTS_DATABASE_URL");
    if (!url) return;
    named_database = {"", gc::Source::variable("CLEVERAGENTS_DATABASE_URL")};
    const std::size_t path_at = url->find(":///"); // the scheme may name a driver too: sqlite+aiosqlite
    database_is_remote = !url->starts_with("sqlite") || (path_at == std::string::npos && !url->ends_with("://"));
    if (database_is_remote || path_at == std::string::npos) return;
    const std::string path = url->substr(0, url->find('?')).substr(std::min(path_at + 4, url->find('?')));
    if (!path.empty() && path != ":memory:") named_database->value = resolve(path);
}

Located Layout::logs() const { return named_logs.value_or(Located{join(data.value, "logs")}); }

/// CLEVERAGENTS_DATA_DIR does not move the database, so the usual folder comes first.
std::vector<std::string> Layout::possible_databases() const {
    std::vector<std::string> paths;
    if (named_database && !named_database->value.empty()) paths.push_back(named_database->value);
    for (const std::string& folder : {join(root, data_folder_name), data.value}) {
        for (const char* name : {"db.sqlite", "cleveragents.db"}) {
            if (!std::ranges::contains(paths, join(folder, name))) paths.push_back(join(folder, name));
        }
    }
    return paths;
}

std::string Layout::database() const {
    if (named_database) return named_database->value;
    const auto paths = possible_databases();
    const auto found = std::ranges::find_if(
        paths, [](const std::string& path) { return os::stat_path(path, os::Links::keep).has_value(); });
    return found != paths.end() ? *found : paths[1];
}

} // namespace awagc::cleveragents
