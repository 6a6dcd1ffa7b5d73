#include "daemon/targets/cleveragents/owners.hpp"

#include "daemon/os/deadline.hpp"
#include "daemon/os/git_layout.hpp"

#include <unistd.h>

namespace awagc::cleveragents {
namespace {

using Basis = Ownership::Basis;

tree::Choice choose_sandbox(const os::Place& place) {
    const bool could_be_one = place.entry.type == os::FileType::folder || place.entry.type == os::FileType::symlink;
    return could_be_one && sandbox_suffix(place.entry.name) ? tree::Choice::take : tree::Choice::pass;
}

/// The repositories may be on a mount that is silent.
std::vector<Origin> origins_of(const std::vector<std::string>& sandboxes) {
    const auto answers =
        os::answers_of(sandboxes, [sandboxes](std::size_t index) { return origin_of(sandboxes[index]); });
    std::vector<Origin> origins;
    origins.reserve(answers.size());
    for (const auto& answer : answers)
        origins.push_back(answer.value_or(Origin{.problem = "its repository does not answer"}));
    return origins;
}

/// The projects that bear on the sandboxes of one temp folder.
class Claimants {
public:
    Claimants(const Projects& projects, const std::string& temp) : projects_(projects), temp_(temp) {
        for (const Project& project : projects.all()) {
            if (project.gap || project.is_out_of_reach) with_gaps_.push_back(&project);
            if (!collects(project)) continue;
            // Of several that could collect what nobody owns, the most patient whose schedule sweeps does.
            const auto fitness = [](const Project* one) {
                return std::tuple(!one->sandboxes_are_manual, one->schedule.has_value(), one->limit);
            };
            if (steward_ == nullptr || fitness(&project) > fitness(steward_)) steward_ = &project;
        }
        for (const Project& project : projects.all()) {
            if (!project.repository || !project.is_member || project.temp != temp) continue;
            const Project*& owner = by_repository_[*project.repository];
            if (owner == nullptr || caution(project) > caution(*owner)) owner = &project;
        }
    }

    [[nodiscard]] bool collects(const Project& project) const {
        return project.is_member && project.temp == temp_ && project.limit;
    }
    /// Null if no member collects here.
    [[nodiscard]] const Project* steward() const { return steward_; }

    [[nodiscard]] std::optional<Ownership> by_database(const std::string& sandbox) const {
        const auto knowing = projects_.knowing(sandbox);
        if (knowing.empty()) return std::nullopt;
        // A copied project knows the same plans as its original.
        const auto [state, owner] = std::ranges::max(knowing, {}, [](const auto& claim) {
            return std::tuple(claim.first, caution(*claim.second), claim.second->is_member, claim.second);
        });
        SandboxFacts facts{.plan = state, .is_manual = owner->sandboxes_are_manual};
        if (state == PlanState::resumable) facts.doubt = "its plan has stopped, but can be resumed";
        return Ownership{owner->root, Basis::database, std::move(facts)};
    }

    [[nodiscard]] Ownership by_origin(const Origin& origin) const {
        if (origin.repository && !origin.has_gone) {
            const auto found = by_repository_.find(*origin.repository);
            if (found == by_repository_.end()) return {*origin.repository, Basis::repository};
            return {found->second->root, Basis::repository, facts_for(*found->second, origin.repository)};
        }
        if (steward_ == nullptr) return {"", Basis::nothing};
        SandboxFacts facts = facts_for(*steward_, std::nullopt);
        facts.doubt = origin.has_gone ? "its repository has gone" : "no database knows its plan";
        if (origin.problem) facts.gap = origin.problem;
        return {steward_->root, Basis::nothing, std::move(facts)};
    }

private:
    static std::tuple<Duration, bool> caution(const Project& project) {
        return {project.limit.value_or(Duration::max()), project.sandboxes_are_manual};
    }

    /// Only the home folder's state and the projects in a worktree's repository can know its plan.
    [[nodiscard]] SandboxFacts facts_for(const Project& collector, const std::optional<std::string>& repository) const {
        SandboxFacts facts{.is_manual = collector.sandboxes_are_manual};
        for (const Project* project : with_gaps_) {
            if (repository && !project->is_home && project->repository != repository) continue;
            if (project->gap) facts.gap = project->gap;
            if (project->is_out_of_reach)
                facts.missing_project = project->root + " cannot be found, and may know its plan";
        }
        return facts;
    }

    const Projects& projects_;
    const std::string& temp_;
    const Project* steward_ = nullptr;
    std::vector<const Project*> with_gaps_;
    std::map<std::string, const Project*> by_repository_;
};

} // namespace

Origin origin_of(const std::string& sandbox) {
    try {
        // What another user's `.git` file points to is not ours to open.
        const auto stat = os::stat_path(sandbox, os::Links::keep);
        const auto git = stat && stat->type == os::FileType::folder && stat->owner == ::geteuid()
                             ? os::git_folders_of(sandbox)
                             : std::nullopt;
        if (!git || !git->is_linked()) return {};
        return {git->common, git->repository_has_gone()};
    } catch (const Failure& failure) {
        return {.problem = failure.what()};
    }
}

Owners::Owners(std::vector<TargetSpec> members, Round::Specs enrolled, const os::TomlNode* our_settings)
    : read_projects_([all = std::make_shared<const std::vector<TargetSpec>>(members), enrolled = std::move(enrolled),
                      settings = our_settings != nullptr ? std::optional(*our_settings) : std::nullopt] {
          return Projects(*all, enrolled(), settings);
      }) {
    for (TargetSpec& member : members) {
        if (member.id.type == type_token) member_roots_.insert(std::move(member.id.root));
    }
}

void Owners::divide(const os::Dir& temp, const os::Halt& halt, Division& division) {
    std::vector<Sandbox> sandboxes;
    tree::Found found = tree::find(temp, halt, choose_sandbox, [&](std::string_view name, os::FileType type, Time) {
        sandboxes.push_back({std::string(name), type});
    });
    if (!found.unreadable.empty() && found.unreadable.front().first.empty())
        throw Failure(Exit::failed, found.unreadable.front().second);
    division.symlinks = std::exchange(found.symlinks, {});
    if (sandboxes.empty() && found.trash.empty()) return;

    const Claimants claimants(projects(), temp.path());
    std::vector<Sandbox*> unclaimed;
    std::vector<std::string> paths;
    for (Sandbox& sandbox : sandboxes) {
        auto ownership = claimants.by_database(sandbox.name);
        if (ownership) {
            sandbox.ownership = std::move(*ownership);
            continue;
        }
        unclaimed.push_back(&sandbox);
        paths.push_back(temp.path_of(sandbox.name));
    }
    for (std::size_t index = 0; const Origin& origin : origins_of(paths))
        unclaimed[index++]->ownership = claimants.by_origin(origin);

    if (claimants.steward() == nullptr) return;
    Share& stewards = division.by_root[claimants.steward()->root];
    stewards.found = std::move(found);
    for (Sandbox& sandbox : sandboxes) {
        const Project* owner = projects().find(sandbox.ownership.owner);
        const bool is_judged_here = owner != nullptr && claimants.collects(*owner);
        (is_judged_here ? division.by_root[owner->root].own : stewards.of_other_projects).push_back(std::move(sandbox));
    }
}

Owners::Share Owners::share_of(const std::string& root, const os::Dir& temp, const os::Halt& halt) {
    std::unique_lock all(mutex_);
    Division& division = by_temp_[temp.path()];
    all.unlock();
    const std::scoped_lock lock(division.mutex);
    if (!division.is_made) divide(temp, halt, division);
    division.is_made = true;
    Share share = division.by_root[root];
    if (!share.own.empty()) share.found.symlinks = division.symlinks;
    return share;
}

Ownership Owners::ownership_now(const std::string& temp, const std::string& sandbox) {
    const auto projects = projects_now_.get();
    const Claimants claimants(*projects, temp);
    auto ownership = claimants.by_database(sandbox);
    return ownership ? std::move(*ownership) : claimants.by_origin(origin_of(join(temp, sandbox)));
}

} // namespace awagc::cleveragents
