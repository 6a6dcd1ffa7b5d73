#include "daemon/targets/cleveragents/layout.hpp"

#include "base/paths.hpp"
#include "daemon/os/stat.hpp"

namespace awagc::cleveragents {

Layout::Layout(std::string project, const Environment& environment)
    : root(std::move(project)), home(lookup(environment, "HOME").value_or("")) {
    const auto resolve = [&](std::string_view path) { return absolute_from(root, expand_home(path, home)); };
    const auto folder = [&](std::initializer_list<const char*> variables, std::string usual) {
        for (const char* variable : variables) {
            const auto value = lookup(environment, variable);
            if (value) return gc::Sourced<std::string>{os::real_path(resolve(*value)), gc::Source::variable(variable)};
        }
        return gc::Sourced<std::string>{std::move(usual)};
    };
    data = folder({"CLEVERAGENTS_DATA_DIR"}, join(root, data_folder_name));
    logs = folder({"CLEVERAGENTS_LOG_DIR"}, join(data.value, "logs"));
    temp = folder({"TMPDIR", "TEMP", "TMP"}, os::real_path("/tmp"));

    const auto url = lookup(environment, "CLEVERAGENTS_DATABASE_URL");
    if (!url) return;
    named_database.source = gc::Source::variable("CLEVERAGENTS_DATABASE_URL");
    const std::size_t path_at = url->find(":///"); // the scheme may name a driver too: sqlite+aiosqlite
    database_is_remote = !url->starts_with("sqlite") || (path_at == std::string::npos && !url->ends_with("://"));
    if (database_is_remote || path_at == std::string::npos) return;
    const std::string path = url->substr(0, url->find('?')).substr(std::min(path_at + 4, url->find('?')));
    if (!path.empty() && path != ":memory:") named_database.value = resolve(path);
}

std::vector<std::string> Layout::possible_databases() const {
    std::vector<std::string> paths;
    if (!named_database.value.empty()) paths.push_back(named_database.value);
    for (const std::string& folder : {data.value, join(root, data_folder_name)}) {
        for (const char* name : {"db.sqlite", "cleveragents.db"}) paths.push_back(join(folder, name));
    }
    return paths;
}

std::string Layout::database() const {
    if (!is_default(named_database)) return named_database.value;
    const auto paths = possible_databases();
    return os::stat_path(paths[0], os::Links::keep) ? paths[0] : paths[1];
}

} // namespace awagc::cleveragents
