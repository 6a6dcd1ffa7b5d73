#pragma once

#include "daemon/targets/cleveragents/layout.hpp"
#include "daemon/targets/cleveragents/plans.hpp"
#include "daemon/targets/cleveragents/settings.hpp"
#include "daemon/targets/round.hpp"

namespace awagc::cleveragents {

constexpr const char* type_token = "agents";

/// The defaults, then our config, CleverAgents' files, the environment and the flags.
Settings read_settings(const os::TomlNode* ours, const Layout& layout, const Options& options);

/// What must be known of a project to tell whose a sandbox is.
struct Project {
    std::string root;
    bool is_home = false;
    /// Whether it is a target of this round. If so, `temp` is where it looks for sandboxes.
    bool is_member = false;
    std::string temp;
    /// Nothing if it keeps its sandboxes for good, or if its settings cannot be read.
    std::optional<Duration> limit;
    std::optional<Schedule> schedule;
    bool sandboxes_are_manual = false;
    /// The repository that it lies in.
    std::optional<std::string> repository;

    Plans plans;
    /// Why its plans may be incomplete.
    std::optional<std::string> gap;
    /// Its folder or its database has gone, but perhaps only with a disk that is not mounted.
    bool is_out_of_reach = false;

    /// Throws nothing: what cannot be read is a `gap`. The environments that it was enrolled with may name databases
    /// that this shell's does not.
    static Project read(const TargetSpec& spec, const os::TomlNode* our_settings,
                        const std::vector<Environment>& recorded = {});
};

/// The members of a round, the enrolled projects and the home folder's state, each read once.
class Projects {
public:
    /// A project that does not answer has a `gap`, and holds up no other.
    Projects(const std::vector<TargetSpec>& members, const std::vector<TargetSpec>& enrolled,
             const std::optional<os::TomlNode>& our_settings);

    [[nodiscard]] const std::vector<Project>& all() const { return all_; }
    /// Null if it is not among them.
    [[nodiscard]] const Project* find(const std::string& root) const;
    /// Those that know a sandbox's plan, each with its state there.
    [[nodiscard]] std::vector<std::pair<PlanState, const Project*>> knowing(const std::string& sandbox) const;
    [[nodiscard]] std::optional<PlanState> state_of_plan(std::string_view id) const;
    [[nodiscard]] bool has_gap() const;

private:
    /// In the order of their roots.
    std::vector<Project> all_;
    /// By a plan's id, and by a listed sandbox's name.
    std::unordered_multimap<std::string_view, const Project*> index_;
};

} // namespace awagc::cleveragents
