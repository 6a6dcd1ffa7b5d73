#include "base/paths.hpp"
#include "base/text.hpp"
#include "daemon/os/platform.hpp"
#include "daemon/targets/tools/tool.hpp"

#include <iterator>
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

std::vector<std::string> expanded(std::string_view choice, const Environment& environment, const std::string& home) {
    if (choice.starts_with(only_on_linux) && !os::is_linux()) return {};
    const std::string_view variable = variable_in(choice);
    const std::size_t slash = std::min(choice.find('/'), choice.size());
    const std::string value =
        variable.empty() ? std::string(choice.substr(0, slash)) : lookup(environment, variable).value_or(".");
    const std::string rest = choice.ends_with("-%u")
                                 ? replaced(choice.substr(slash), {{"%u", std::to_string(::geteuid())}})
                                 : std::string(choice.substr(slash));
    std::vector<std::string> folders;
    for (const std::string& start : variable == "PATH" ? split(value, ':') : std::vector{value}) {
        const std::string path = expand_home(start, home) + rest;
        if (path.starts_with('/')) folders.push_back(normal(path));
    }
    return folders;
}

} // namespace

std::vector<std::string> folders_of(const Place& place, const Environment& environment, const std::string& home) {
    std::vector<std::string> folders;
    for (const Choices& choices : place) {
        std::vector<std::string> chosen;
        for (auto choice = choices.begin(); chosen.empty() && choice != choices.end(); ++choice)
            chosen = expanded(*choice, environment, home);
        std::ranges::copy_if(chosen, std::back_inserter(folders),
                             [&](const std::string& folder) { return !std::ranges::contains(folders, folder); });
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
