#include "daemon/targets/tools/settings.hpp"

#include "base/quantities.hpp"
#include "base/text.hpp"

namespace awagc::tools {
namespace {

using enum Reason;
using os::TomlNode;
using std::chrono::days;
using tree::GitRule;

void read_key(const TomlNode& node, const Tool& tool, ToolSettings& settings) {
    const std::string text = lower(trim(node.text));
    if (node.key == "enabled") {
        if (text != "true" && text != "false") node.reject("enabled must be true or false");
        settings.is_enabled = text == "true";
        return;
    }
    std::vector<Row> rows = tool.rows;
    if (!tool.in_project.empty()) rows.push_back(row_in_project(tool, "/"));
    const auto row = std::ranges::find(rows, node.key, &Row::name);
    if (row == rows.end()) {
        std::string known = "enabled";
        for (const Row& each : rows) known.append(", ").append(each.name);
        node.reject(node.key + " is not a key of [tool." + std::string(tool.name) + "], which has " + known);
    }
    auto& [value, source] = settings.idle_times[node.key];
    source = gc::Source::file(node.where);
    if (text == "off") return;
    if (row->treated_as == Class::history)
        node.reject(node.key + R"( is history, which is never deleted; it can only be "off")");
    value = node.duration();
    const Duration least = handling_of(row->treated_as).treatment.least_age;
    if (*value < least)
        node.reject(node.key + " can only be lengthened, from " + format_duration(least) + R"(, or be "off")");
}

} // namespace

Handling handling_of(Class treated_as) {
    constexpr auto freed = gc::Wait::if_asked;
    switch (treated_as) {
    case Class::log: return {{Kind::log, log_too_recent, days(7), GitRule::unsaved_work, freed}, log_expired};
    case Class::temp: return {{Kind::temp, temp_fresh, days(1), GitRule::unsaved_work, freed}, temp_stale};
    case Class::staging: return {{Kind::temp, temp_fresh, days(1), GitRule::nothing, freed}, temp_stale};
    case Class::version:
        return {{Kind::version, version_too_recent, days(1), GitRule::unsaved_work, freed}, version_superseded};
    case Class::worktree:
        return {{Kind::worktree, worktree_too_recent, days(14), GitRule::unsaved_and_ignored_work, gc::Wait::or_stay},
                worktree_idle};
    case Class::history: break;
    }
    return {{Kind::history, history_kept, Duration::max()}, history_kept};
}

const Tool& tool_named(std::string_view name) {
    std::string known;
    for (const Tool& tool : all_tools()) {
        if (tool.name == name) return tool;
        known.append(known.empty() ? "" : ", ").append(tool.name);
    }
    throw Failure(Exit::usage, "there is no tool named " + std::string(name) + "; the tools are " + known);
}

ToolSettings settings_for(std::string_view tool, const TomlNode* section) {
    ToolSettings wanted;
    if (section == nullptr) return wanted;
    for (const TomlNode& table : section->members()) {
        const Tool* named = nullptr;
        try {
            named = &tool_named(table.key);
        } catch (const Failure& failure) {
            table.reject(failure.what());
        }
        ToolSettings settings;
        for (const TomlNode& node : table.members()) read_key(node, *named, settings);
        if (table.key == tool) wanted = std::move(settings);
    }
    return wanted;
}

} // namespace awagc::tools
