#include "base/paths.hpp"
#include "base/text.hpp"
#include "daemon/os/platform.hpp"
#include "daemon/targets/tools/tool.hpp"

#include <set>
#include <unistd.h>

namespace awagc::tools {
namespace {

constexpr std::string_view only_on_linux = "linux:";

/// Empty if it has none.
std::string_view variable_in(std::string_view choice) {
    if (choice.starts_with(only_on_linux)) choice.remove_prefix(only_on_linux.size());
    return choice.starts_with('$') ? choice.substr(1, choice.find('/') - 1) : "";
}

std::optional<std::string> folder_of(std::string_view choice, const Environment& environment, const std::string& home) {
    if (choice.starts_with(only_on_linux) && !os::is_linux()) return std::nullopt;
    const std::string_view variable = variable_in(choice);
    if (variable.empty())
        return expand_home(choice.ends_with("-%u") ? replaced(choice, {{"%u", std::to_string(::geteuid())}}) : choice,
                           home);
    const std::string start = expand_home(lookup(environment, variable).value_or(""), home);
    if (!start.starts_with('/')) return std::nullopt;
    return normal(start + replaced(choice.substr(std::min(choice.find('/'), choice.size())),
                                   {{"%u", std::to_string(::geteuid())}}));
}

} // namespace

std::vector<std::string> folders_of(const Place& place, const Environment& environment, const std::string& home) {
    std::vector<std::string> folders;
    for (const Choices& choices : place) {
        std::optional<std::string> folder;
        for (const std::string& choice : choices) folder = folder ? folder : folder_of(choice, environment, home);
        if (folder && std::ranges::count(folders, *folder) == 0) folders.push_back(std::move(*folder));
    }
    return folders;
}

std::vector<std::string_view> variables_of_tools() {
    std::set<std::string_view> names;
    const auto add = [&](const Place& place) {
        for (const Choices& choices : place)
            std::ranges::transform(choices, std::inserter(names, names.end()), variable_in);
    };
    for (const Tool& tool : all_tools()) {
        for (const Row& row : tool.rows) {
            add(row.place);
            add(row.witness);
        }
    }
    names.erase("");
    return {names.begin(), names.end()};
}

} // namespace awagc::tools
