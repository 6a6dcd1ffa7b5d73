#include "daemon/targets/agents/target.hpp"

#include "daemon/targets/agents/files.hpp"
#include "daemon/targets/agents/purge.hpp"
#include "daemon/targets/agents/sandboxes.hpp"
#include "daemon/targets/agents/worktree.hpp"
#include "daemon/targets/tree/target.hpp"

namespace awagc::agents {
namespace {

Settings read_settings(Settings settings, const Layout& layout, const Options& options) {
    std::vector<std::string> files{join(layout.root, "config.local.toml"),
                                   join(join(layout.root, data_folder_name), "config.local.toml")};
    if (!layout.home.empty()) files.insert(files.begin(), join(join(layout.home, data_folder_name), "config.toml"));
    for (const std::string& path : files) {
        if (const auto file = os::read_toml(path)) settings.apply_theirs(*file);
    }
    if (options.environment) settings.apply(*options.environment);
    settings.at_least(options.older_than);
    return settings;
}

void check_folders(const Layout& layout) {
    const std::string home = layout.home.empty() ? "/" : os::real_path(layout.home);
    for (const auto* folder : {&layout.data, &layout.logs}) {
        if (!is_within(home, folder->value)) continue;
        throw Failure(Exit::bad_config, folder->source + " is " + folder->value +
                                            ", which holds the home folder; name a folder of CleverAgents' own");
    }
    // A cloned repository can hold a symlink; one in the home folder is the user's own doing.
    if (!is_default(layout.data) || layout.root == home) return;
    const auto project = os::Dir::open(layout.root);
    if (!project || !project->child(data_folder_name)) {
        throw Failure(Exit::not_found, layout.root + " has no .cleveragents folder");
    }
}

class Home final : public tree::Target {
public:
    Home(const std::string& root, Options options, Settings ours, Projects enrolled)
        : options_(std::move(options)), layout_(root, options_.environment.value_or(Environment())),
          settings_(read_settings(std::move(ours), layout_, options_)), enrolled_(std::move(enrolled)) {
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

    gc::Plan plan(const gc::Job& job) override {
        gc::Plan plan(job.confirmed);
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
        if (!options_.all) return plan;
        if (const auto limit = settings_.max_age(Kind::session)) {
            test_ = {.limit = *limit,
                     .zone = os::zone_named(lookup(*options_.environment, "TZ")),
                     .elsewhere = std::async(std::launch::deferred, [this] { return PlanBook::of(projects()); })};
            doomed_sessions_ = plan_sessions(layout_, test_, job.halt, plan);
        }
        files.plan_logs();
        files.plan_backups();
        return plan;
    }

    void recover() override {
        if (options_.all && options_.environment && settings_.max_age(Kind::session)) roll_back_if_cut_short(layout_);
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

std::unique_ptr<gc::Target> make_target(const std::string& root, const Options& options, Settings ours,
                                        Projects enrolled) {
    return std::make_unique<Home>(root, options, std::move(ours), std::move(enrolled));
}

} // namespace awagc::agents
