#include "daemon/targets/cleveragents/target.hpp"

#include "daemon/targets/cleveragents/files.hpp"
#include "daemon/targets/cleveragents/purge.hpp"
#include "daemon/targets/cleveragents/sandboxes.hpp"

#include "daemon/targets/tree/target.hpp"

namespace awagc::cleveragents {
namespace {

void check_folders(const Layout& layout) {
    const std::string home = layout.home.empty() ? "/" : os::real_path(layout.home);
    for (const auto& [folder, source] : {layout.data, layout.logs()}) {
        if (!is_within(home, folder)) continue;
        throw Failure(Exit::bad_config, source.where + " is " + folder +
                                            ", which holds the home folder; name a folder of CleverAgents' own");
    }
    // A symlink in the home folder is the user's own doing.
    if (layout.named_data || layout.root == home) return;
    const auto project = os::Dir::open(layout.root);
    if (!project || !project->child(data_folder_name))
        throw Failure(Exit::not_found, layout.root + " has no .cleveragents folder");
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

class State final : public tree::Target {
public:
    explicit State(const Opening& opening)
        : Target(opening), options_(opening.spec.options),
          layout_(opening.spec.id.root, options_.environment.value_or(Environment())),
          settings_(read_settings(opening.user.config, layout_, options_)),
          owners_(&opening.round.shared<Owners>(opening.round.members, opening.round.enrolled, opening.user.config)) {
        if (!options_.is_for_undo) check_folders(layout_);
        // It may have been enrolled after its round began.
        if (!owners_->has_member(layout_.root))
            owners_ = &alone_.emplace(std::vector{opening.spec}, opening.round.enrolled, opening.user.config);
    }

    [[nodiscard]] std::vector<gc::Setting> settings() const override {
        std::vector<gc::Setting> settings = settings_.list();
        for (const auto& [name, folder] :
             {std::pair("data_dir", layout_.data), {"log_dir", layout_.logs()}, {"temp_dir", layout_.temp}}) {
            settings.push_back({name, folder.value, folder.source, gc::Setting::Role::scope});
        }
        const std::string database = layout_.database();
        // Within the data folder it may get either of two names. Outside it, another path is another database.
        const bool is_apart = layout_.named_data && !is_within(database, layout_.data.value);
        settings.push_back({"database", database,
                            layout_.named_database ? layout_.named_database->source : gc::Source(),
                            is_apart ? gc::Setting::Role::scope : gc::Setting::Role::other});
        return settings;
    }

    [[nodiscard]] std::optional<Schedule> schedule() const override { return settings_.schedule(); }

    [[nodiscard]] std::vector<std::string> bases() const override {
        std::vector<std::string> folders{layout_.data.value, layout_.temp.value};
        if (layout_.named_logs) folders.push_back(layout_.named_logs->value);
        return folders;
    }

    void recover() override {
        if (options_.flags.all && options_.environment && settings_.max_age(Kind::session))
            roll_back_if_cut_short(layout_);
    }

    void put_back(gc::Undoing& undoing) override {
        refused_sessions_ = put_sessions_back(layout_, undoing);
        Target::put_back(undoing);
    }

    void settle(const gc::Job& job, gc::UndoBatch& batch) override {
        settle_sessions(layout_, batch, refused_sessions_);
        Target::settle(job, batch);
    }

private:
    void fill(tree::Planning& planning) override {
        doomed_sessions_.clear();
        if (!options_.environment) {
            planning.plan.warnings.emplace_back(
                "CleverAgents state is left alone: its retention depends on an environment, "
                "which the request did not bring and `add` has not recorded");
            return;
        }
        if (const auto limit = settings_.max_age(Kind::sandbox))
            sandboxes_.emplace(layout_, *owners_, *limit, planning.job()).plan(planning);
        plan_checkpoints(layout_, settings_, planning);
        if (!options_.flags.all) return;
        if (const auto limit = settings_.max_age(Kind::session)) {
            SessionTest& test = test_.emplace(*limit, lookup(*options_.environment, "TZ"), *owners_);
            doomed_sessions_ = plan_sessions(layout_, test, planning.job().halt, planning.plan);
        }
        plan_logs(layout_, settings_, planning);
        plan_backups(layout_, settings_, planning);
    }

    /// Sessions go first: if the database turns out to be busy, nothing else has gone.
    void before_entries(const gc::Job& job, gc::Ledger& ledger, Duration& held) override {
        if (test_ && !doomed_sessions_.empty()) purge_sessions(layout_, doomed_sessions_, *test_, job, ledger, held);
    }

    Options options_;
    Layout layout_;
    Settings settings_;
    Owners* owners_;
    std::optional<Owners> alone_;
    std::set<std::string> refused_sessions_;

    // What the last plan found.
    std::optional<Sandboxes> sandboxes_;
    std::optional<SessionTest> test_;
    std::vector<DoomedSession> doomed_sessions_;
};

} // namespace

const TargetType& type() {
    static const TargetType descriptor{
        .token = type_token,
        .title = "CleverAgents state",
        .markers = {{data_folder_name}},
        .hides_projects = [](std::string_view name) { return sandbox_suffix(name).has_value(); },
        .of_user = [](const User& user, const std::optional<std::string>& name) -> std::vector<TargetId> {
            const std::string home = os::real_path(user.home());
            // Asked for, it needs no folder, since the sandboxes are elsewhere.
            if (!name && !os::peek(join(home, data_folder_name))) return {};
            return {{type_token, home}};
        },
        .variables = variables(),
        .flags = {"older_than", "all", "age_by"},
        .kinds_under_all = {Kind::session, Kind::log, Kind::backup},
        .config_key = "agents",
        .check_config = [](const os::TomlNode& section, const std::string&) { Settings().apply_ours(section); },
        .open = [](const Opening& opening) -> std::unique_ptr<gc::Target> { return std::make_unique<State>(opening); },
    };
    return descriptor;
}

} // namespace awagc::cleveragents
