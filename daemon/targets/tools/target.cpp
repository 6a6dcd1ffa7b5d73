#include "daemon/targets/tools/target.hpp"

#include "base/quantities.hpp"
#include "daemon/os/deadline.hpp"
#include "daemon/targets/tools/row_planner.hpp"

#include <set>
#include <unistd.h>

namespace awagc::tools {
namespace {

/// A tool's own folder is often a symlink into a repository of dotfiles. In the temp folder, anyone could plant one.
std::string resolved(const std::string& folder) {
    const auto link = os::peek(folder, os::Links::keep);
    return link && link->owner != ::geteuid() && link->owner != 0 ? "" : os::real_path(folder);
}

std::vector<TargetId> find_tools(const User& user, const std::optional<std::string>& name) {
    if (name == "") return {};
    if (name) std::ignore = tool_named(*name);
    std::vector<TargetId> found;
    const Environment environment = user.environment.value_or(Environment());
    for (const Tool& tool : all_tools()) {
        if (name ? tool.name != *name : !settings_for(tool.name, user.config).is_enabled) continue;
        std::vector<std::string> folders;
        for (const Row& row : tool.rows) folders.append_range(folders_of(row.place, environment, user.home()));
        const auto exists =
            os::answers_of(folders, [folders](std::size_t index) { return os::peek(folders[index]).has_value(); });
        const auto first = std::ranges::find_if(exists, [](const auto& answer) { return answer.value_or(true); });
        if (first == exists.end()) continue;
        found.push_back({"tool", os::real_path_if_answering(folders[static_cast<std::size_t>(first - exists.begin())]),
                         std::string(tool.name)});
    }
    return found;
}

class Leftovers final : public tree::Target {
public:
    explicit Leftovers(const Opening& opening)
        : Target(opening), worktrees_(opening.spec.options.flags.all ? Worktrees::collected : Worktrees::only_sized) {
        const TargetId& id = opening.spec.id;
        const Tool& tool = tool_named(id.name.value_or(""));
        const ToolSettings settings = settings_for(tool.name, opening.user.config);
        if (!opening.user.environment) {
            warning_ = "it is left alone: its folders depend on an environment, which the request did not bring and "
                       "`add` has not recorded";
            return;
        }
        const Environment& environment = *opening.user.environment;
        const auto least = opening.spec.options.least_age();
        if (!settings.is_enabled) warning_ = "the config turns this tool off";
        for (const Row& row : id.in_project ? std::vector{row_in_project(tool, id.root)} : tool.rows) {
            ActiveRow& active = rows_.emplace_back(ActiveRow{row,
                                                             static_cast<std::uint8_t>(rows_.size()),
                                                             {},
                                                             folders_of(row.witness, environment, opening.user.home()),
                                                             {handling_of(row.treated_as).treatment.least_age}});
            for (const std::string& folder : folders_of(row.place, environment, opening.user.home())) {
                // In a project, a symlink may have come with a clone.
                const std::string real = resolved(folder);
                if (!real.empty() && (!id.in_project || real == folder)) active.folders.push_back(real);
            }
            if (const auto given = settings.idle_times.find(row.name); given != settings.idle_times.end())
                active.idle_time = given->second;
            if (least && active.idle_time.value && least->value > *active.idle_time.value)
                active.idle_time = {least->value, least->source};
            if (!settings.is_enabled) active.idle_time = {std::nullopt, gc::Source::file(opening.user.config->where)};
        }
    }

    [[nodiscard]] std::vector<gc::Setting> settings() const override {
        std::vector<gc::Setting> list;
        for (const ActiveRow& active : rows_) {
            const auto& [idle, source] = active.idle_time;
            const Handling handling = handling_of(active.row.treated_as);
            const bool is_history = active.row.treated_as == Class::history;
            list.push_back({std::string(active.row.name),
                            !idle        ? "off"
                            : is_history ? "only sized"
                                         : format_duration(*idle),
                            source,
                            gc::Setting::Role::retention,
                            idle.value_or(Duration::max()).count(),
                            {handling.expired, handling.treatment.too_recent},
                            active.number});
        }
        return list;
    }

    [[nodiscard]] std::vector<std::string> bases() const override {
        std::set<std::string> folders;
        for (const ActiveRow& active : rows_) folders.insert(active.folders.begin(), active.folders.end());
        return {folders.begin(), folders.end()};
    }

private:
    void fill(tree::Planning& planning) override {
        if (warning_) planning.plan.warnings.push_back(*warning_);
        plan_rows(rows_, worktrees_, planning);
    }

    Worktrees worktrees_;
    std::vector<ActiveRow> rows_;
    std::optional<std::string> warning_;
};

TargetType describe() {
    TargetType descriptor{
        .token = "tool",
        .title = "tool",
        .of_user = find_tools,
        .flags = {"older_than", "all", "age_by"},
        .kinds_under_all = {Kind::worktree},
        .config_key = "tool",
        .check_config = [](const os::TomlNode& section, const std::string&) { settings_for("", &section); },
        .open = [](const Opening& opening) -> std::unique_ptr<gc::Target> {
            return std::make_unique<Leftovers>(opening);
        },
    };
    for (const Tool& tool : all_tools()) {
        if (!tool.in_project.empty())
            descriptor.markers.push_back({join(tool.in_project, "worktrees"), std::string(tool.name)});
    }
    for (const std::string_view name : variables_of_tools()) descriptor.variables.push_back({name});
    return descriptor;
}

} // namespace

const TargetType& type() {
    static const TargetType descriptor = describe();
    return descriptor;
}

} // namespace awagc::tools
