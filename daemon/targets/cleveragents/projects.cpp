#include "daemon/targets/cleveragents/projects.hpp"

#include "base/text.hpp"
#include "daemon/os/deadline.hpp"
#include "daemon/os/git_layout.hpp"

namespace awagc::cleveragents {
namespace {

/// A deleted project leaves its neighbours. A disk that is not mounted leaves an empty folder, or none at all.
bool may_be_unmounted(const std::string& root) {
    const auto itself = os::Dir::open(root);
    const auto nearest = itself ? itself->again() : os::Dir::open(parent_of(root));
    return !nearest || nearest->list().empty();
}

/// `known` has the databases that have been read already.
void read_plans(const Layout& layout, Project& project, std::set<std::string>& known) {
    if (layout.database_is_remote) project.gap = "the database of " + project.root + " is not an SQLite file";
    if (!os::stat_path(layout.data.value))
        project.is_out_of_reach |= may_be_unmounted(layout.named_data ? layout.data.value : project.root);
    if (const auto& named = layout.named_database; named && !named->value.empty() && !os::stat_path(named->value))
        project.is_out_of_reach |= may_be_unmounted(parent_of(named->value));
    for (const std::string& path : layout.possible_databases()) {
        if (!known.insert(path).second || !os::stat_path(path, os::Links::keep)) continue;
        try {
            if (project.plans.read(os::Database(path, os::Database::Access::read, database_patience))) continue;
            project.gap = path + " has no table of plans that awagc knows";
        } catch (const Failure& failure) {
            project.gap = failure.what();
        }
    }
}

std::map<std::string, std::vector<Environment>> environments_by_root(const std::vector<TargetSpec>& enrolled) {
    std::map<std::string, std::vector<Environment>> recorded;
    for (const TargetSpec& spec : enrolled) {
        if (spec.id.is_project() && spec.options.environment)
            recorded[spec.id.root].push_back(*spec.options.environment);
    }
    return recorded;
}

/// Adds the enrolled projects. One that is enrolled for another of its targets alone may have plans too.
void add_enrolled(std::map<std::string, TargetSpec>& by_root, const std::vector<TargetSpec>& enrolled) {
    for (const bool is_ours : {true, false}) {
        for (const TargetSpec& spec : enrolled) {
            if (spec.id.is_project() && (spec.id.type == type_token) == is_ours) by_root.emplace(spec.id.root, spec);
        }
    }
}

} // namespace

Settings read_settings(const os::TomlNode* ours, const Layout& layout, const Options& options) {
    Settings settings;
    if (ours != nullptr) settings.apply_ours(*ours);
    std::vector<std::string> files{join(layout.root, "config.local.toml"),
                                   join(join(layout.root, data_folder_name), "config.local.toml")};
    if (!layout.home.empty()) files.insert(files.begin(), join(join(layout.home, data_folder_name), "config.toml"));
    for (const std::string& path : files) {
        if (const auto file = os::read_toml(path)) settings.apply_theirs(*file);
    }
    if (options.environment) settings.apply(*options.environment);
    settings.keep_more(options.enrolled_environment);
    settings.at_least(options.least_age());
    return settings;
}

Project Project::read(const TargetSpec& spec, const os::TomlNode* our_settings,
                      const std::vector<Environment>& recorded) {
    Project project{.root = spec.id.root};
    try {
        const Layout layout(spec.id.root, spec.options.environment.value_or(Environment()));
        project.temp = layout.temp.value;
        std::set<std::string> databases;
        read_plans(layout, project, databases);
        for (const Environment& environment : recorded) {
            if (environment != spec.options.environment)
                read_plans(Layout(spec.id.root, environment), project, databases);
        }
        if (!os::stat_path(layout.data.value)) {
            if (spec.id.type != type_token || layout.home.empty() || project.root != os::real_path(layout.home))
                return project;
        }
        if (const auto git = os::git_folders_around(project.root)) project.repository = git->common;
        const Settings settings = read_settings(our_settings, layout, spec.options);
        if (spec.options.environment) project.limit = settings.max_age(Kind::sandbox);
        project.schedule = settings.schedule();
        project.sandboxes_are_manual = settings.sandboxes_are_manual() || project.schedule == Schedule::manual;
    } catch (const Failure& failure) {
        if (failure.exit() != Exit::bad_config) project.gap = failure.what();
    }
    return project;
}

Projects::Projects(const std::vector<TargetSpec>& members, const std::vector<TargetSpec>& enrolled,
                   const std::optional<os::TomlNode>& our_settings) {
    std::map<std::string, TargetSpec> by_root;
    std::set<std::string> homes;
    for (const TargetSpec& spec : members) {
        if (spec.id.type != type_token) continue;
        by_root.emplace(spec.id.root, spec);
        if (const auto home = spec.options.environment ? lookup(*spec.options.environment, "HOME") : std::nullopt)
            homes.insert(*home);
    }
    std::set<std::string> member_roots;
    for (const auto& [root, spec] : by_root) member_roots.insert(root);
    add_enrolled(by_root, enrolled);
    std::set<std::string> home_roots;
    for (const std::string& home : homes) {
        const std::string& root = *home_roots.insert(os::real_path(home)).first;
        by_root.emplace(root, TargetSpec{{type_token, root}, {.environment = Environment{{"HOME", home}}}});
    }

    std::vector<std::string> roots;
    std::vector<TargetSpec> specs;
    for (auto& [root, spec] : by_root) {
        roots.push_back(root);
        specs.push_back(std::move(spec));
    }
    auto answers = os::answers_of(
        roots, [specs = std::move(specs), recorded = environments_by_root(enrolled), our_settings](std::size_t index) {
            const auto found = recorded.find(specs[index].id.root);
            return Project::read(specs[index], our_settings ? &*our_settings : nullptr,
                                 found != recorded.end() ? found->second : std::vector<Environment>());
        });
    all_.reserve(roots.size());
    for (std::size_t index = 0; const std::string& root : roots) {
        auto& answer = answers[index++];
        Project& project = all_.emplace_back(answer ? std::move(*answer)
                                                    : Project{.root = root, .gap = os::no_answer_from(root).what()});
        project.is_member = member_roots.contains(root);
        project.is_home = home_roots.contains(root);
        project.is_out_of_reach &= !project.is_home;
        for (const auto* states : {&project.plans.by_id, &project.plans.by_sandbox}) {
            for (const auto& [key, state] : *states) index_.emplace(key, &project);
        }
    }
}

const Project* Projects::find(const std::string& root) const {
    const auto found = std::ranges::lower_bound(all_, root, {}, &Project::root);
    return found != all_.end() && found->root == root ? &*found : nullptr;
}

std::vector<std::pair<PlanState, const Project*>> Projects::knowing(const std::string& sandbox) const {
    std::set<const Project*> asked;
    std::vector<std::pair<PlanState, const Project*>> found;
    auto keys = possible_plan_ids(sandbox);
    keys.push_back(sandbox);
    for (const std::string& key : keys) {
        for (auto [next, end] = index_.equal_range(key); next != end; ++next) {
            const auto state =
                asked.insert(next->second).second ? next->second->plans.state_of_sandbox(sandbox) : std::nullopt;
            if (state) found.emplace_back(*state, next->second);
        }
    }
    return found;
}

std::optional<PlanState> Projects::state_of_plan(std::string_view id) const {
    std::optional<PlanState> strongest;
    const std::string key = lower(id);
    for (auto [next, end] = index_.equal_range(key); next != end; ++next)
        strongest = std::max(strongest, next->second->plans.state_of_plan(key));
    return strongest;
}

bool Projects::has_gap() const {
    return std::ranges::any_of(all_, [](const Project& project) { return project.gap || project.is_out_of_reach; });
}

} // namespace awagc::cleveragents
