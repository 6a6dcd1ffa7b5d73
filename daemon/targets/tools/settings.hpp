#pragma once

#include "daemon/gc/setting.hpp"
#include "daemon/os/toml.hpp"
#include "daemon/targets/tools/tool.hpp"
#include "daemon/targets/tree/group.hpp"

namespace awagc::tools {

/// How the entries of a class are treated by default, and the reason for which they go.
struct Handling {
    tree::Treatment treatment;
    Reason expired{};
};
Handling handling_of(Class treated_as);

/// What the config's `[tool.NAME]` says.
struct ToolSettings {
    bool is_enabled = true;
    /// By the row's name. Nothing for one that is off.
    std::map<std::string, gc::Sourced<std::optional<Duration>>, std::less<>> idle_times;
};

/// Reads all of the `[tool]` section, which may be null. Throws an invalid-config `Failure` that names the line.
ToolSettings settings_for(std::string_view tool, const os::TomlNode* section);

/// Throws a usage `Failure` that lists the tools.
const Tool& tool_named(std::string_view name);

} // namespace awagc::tools
