#include "daemon/targets/cleveragents/target.hpp"

#include "daemon/targets/cleveragents/files.hpp"
#include "daemon/targets/cleveragents/purge.hpp"
#include "daemon/targets/cleveragents/sandboxes.hpp"
#include "daemon/targets/cleveragents/worktree.hpp"
#include "daemon/targets/tree/target.hpp"

namespace awagc::cleveragents {
namespace {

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
    settings.at_least(options.least_age());
    return settings;
}

void check_folders(const Layout& layout) {
    const std::string home = layout.home.empty() ? "/" : os::real_path(layout.home);
    for (const auto* folder : {&layout.data, &layout.logs}) {
        if (!is_within(home, folder->value)) continue;
        throw Failure(Exit::bad_config, folder->source.where + " is " + folder->value +
                                            ", which holds the home folder; name a folder of CleverAgents' own");
    }
    // A cloned repository can hold a symlink; one in the home folder is the user's own doing.
    if (!is_default(layout.data) || layout.root == home) return;
    const auto project = os::Dir::open(layout.root);
    if (!project || !project->child(data_folder_name)) {
        throw Failure(Exit::not_found, layout.root + " has no .cleveragents folder");
    }
}

std::vector<Layout> enrolled_layouts(const Round& round) {
    std::vector<Layout> layouts;
    for (const auto& [id, options] : round.enrolled()) {
        const bool is_ours = id.type == "agents" || os::peek(join(id.root, data_folder_name)) || !os::peek(id.root);
        if (!id.is_project() || !is_ours) continue;
        layouts.emplace_back(id.root, options.environment.value_or(Environment()));
        layouts.back().sandbox_limit =
            read_settings(nullptr, layouts.back(), options).max_age(Kind::sandbox).value_or(Duration::max());
    }
    return layouts;
}

/// A server's URL may hold a password, and only its scheme matters.
std::string without_password(const std::string& url) {
    return url.starts_with("sqlite") ? url : url.substr(0, url.find(':'));
}

std::vector<TargetType::Variable> variables() {
    using enum TargetType::Variable::Role;
    std::vector<TargetType::Variable> all{{"TMPDIR"},
                                          {"TEMP"},
                                          {"TMP"},
                                          {"TZ"},
                                          {"CLEVERAGENTS_DATA_DIR"},
                                          {"CLEVERAGENTS_LOG_DIR"},
                                          {"CLEVERAGENTS_DATABASE_URL", place, without_password}};
    for (const std::string_view name : Settings::variables()) all.push_back({name, limit});
    return all;
}

class Home final : public tree::Target {
public:
    explicit Home(const Opening& opening)
        : options_(opening.spec.options), layout_(opening.spec.id.root, options_.environment.value_or(Environment())),
          settings_(read_settings(opening.user.config, layout_, options_)),
          enrolled_([&round = opening.round] { return enrolled_layouts(round); }) {
        check_folders(layout_);
    }

    [[nodiscard]] std::vector<gc::Setting> settings() const override {
        std::vector<gc::Setting> settings = settings_.list();
        for (const auto& [name, folder] : {std::pair("data_dir", &layout_.data), std::pair("log_dir", &layout_.logs),
                                           std::pair("temp_dir", &layout_.temp)}) {
            settings.push_back({name, folder->value, folder->source, gc::Setting::Role::scope});
        }
        settings.push_back({"database", layout_.database(), layout_.named_database.source});
        return settings;
    }

    [[nodiscard]] std::optional<Schedule> schedule() const override { return settings_.schedule(); }

    gc::Plan plan(const gc::Job& job) override {
        gc::Plan plan(job.consent);
        doomed_sessions_.clear();
        tree::Collection& collection = new_collection(hooks(job.halt));
        if (!options_.environment) {
            plan.warnings.emplace_back("CleverAgents state is left alone: its retention depends on an environment, "
                                       "which the request did not bring and `add` has not recorded");
            return plan;
        }
        if (const auto limit = settings_.max_age(Kind::sandbox)) {
            sandboxes_.emplace([this] { return projects(); }, *limit).plan(layout_.temp.value, collection, job, plan);
        }
        const Files files{layout_, settings_, collection, job, plan};
        files.plan_checkpoints();
        if (!options_.flags.all) return plan;
        if (const auto limit = settings_.max_age(Kind::session)) {
            test_ = {.limit = *limit,
                     .zone = os::behind_utc(lookup(*options_.environment, "TZ")),
                     .elsewhere = std::async(std::launch::deferred, [this] { return PlanBook::of(projects()); })};
            doomed_sessions_ = plan_sessions(layout_, test_, job.halt, plan);
        }
        files.plan_logs();
        files.plan_backups();
        return plan;
    }

    void recover() override {
        if (options_.flags.all && options_.environment && settings_.max_age(Kind::session))
            roll_back_if_cut_short(layout_);
    }

private:
    [[nodiscard]] const std::string& shared_folder() const override { return layout_.temp.value; }

    /// Sessions go first: if the database turns out to be busy, nothing else has gone.
    void before_entries(const gc::Job& job, gc::Ledger& ledger, Duration& held) override {
        if (!doomed_sessions_.empty()) purge_sessions(layout_.database(), doomed_sessions_, test_, job, ledger, held);
        if (sandboxes_) sandboxes_->forget();
    }

    /// This one first.
    [[nodiscard]] std::vector<Layout> projects() const {
        std::vector<Layout> all = enrolled_();
        all.insert(all.begin(), layout_);
        if (!layout_.home.empty()) all.emplace_back(layout_.home, Environment{{"HOME", layout_.home}});
        return all;
    }

    tree::Collection::Hooks hooks(const os::Halt& halt) {
        return {.last_look =
                    [this](Kind kind, const tree::Entry& entry) {
                        return kind == Kind::sandbox && sandboxes_ ? sandboxes_->last_look(entry) : std::nullopt;
                    },
                .before_freeing = [&halt](const os::Dir& parent,
                                          const std::string& trash) { drop_registration(parent, trash, halt); }};
    }

    Options options_;
    Layout layout_;
    Settings settings_;
    Projects enrolled_;

    // What the last plan found.
    std::optional<Sandboxes> sandboxes_;
    SessionTest test_;
    std::vector<DoomedSession> doomed_sessions_;
};

} // namespace

const TargetType& type() {
    static const TargetType descriptor{
        .token = "agents",
        .title = "CleverAgents state",
        .markers = {{data_folder_name}},
        .hides_projects = [](std::string_view name) { return sandbox_suffix(name).has_value(); },
        .of_user = [](const User& user, const std::optional<std::string>& name) -> std::vector<TargetId> {
            const std::string home = os::real_path(user.home());
            // Asked for, it needs no folder, since the sandboxes are elsewhere.
            if (!name && !os::peek(join(home, data_folder_name))) return {};
            return {{"agents", home}};
        },
        .variables = variables(),
        .flags = {"older_than", "all", "age_by"},
        .config_key = "agents",
        .check_config = [](const os::TomlNode& section, const std::string&) { Settings().apply_ours(section); },
        .open = [](const Opening& opening) -> std::unique_ptr<gc::Target> { return std::make_unique<Home>(opening); },
    };
    return descriptor;
}

} // namespace awagc::cleveragents
