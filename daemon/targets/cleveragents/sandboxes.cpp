#include "daemon/targets/cleveragents/sandboxes.hpp"

#include "base/text.hpp"
#include "daemon/os/git_layout.hpp"
#include "daemon/targets/tree/markers.hpp"

namespace awagc::cleveragents {
namespace {

gc::Decision of_another(const std::string& owner) { return {Reason::other_project, "it belongs to " + owner}; }

std::vector<std::string> projects_in(const std::string& repository, const gc::Job& job) {
    const auto is_sandbox = [](std::string_view name) { return sandbox_suffix(name).has_value(); };

    std::vector<std::string> roots;
    for (const std::string& checkout : os::checkouts_of(repository)) {
        if (is_sandbox(name_of(checkout))) continue;
        const tree::Marked marked =
            tree::find_markers(checkout, {{data_folder_name}, is_sandbox}, job.halt, job.listener);
        if (!marked.unreadable.empty()) throw Failure(Exit::failed, marked.unreadable.front());
        for (const auto& [found, marker] : marked.projects) roots.push_back(found);
    }
    return roots;
}

} // namespace

Sandboxes::Neighbours::Neighbours(const std::string& repository, Owners& owners, const gc::Job& job)
    : roots([repository, &job] { return projects_in(repository, job); }), projects([this, &owners] {
          std::vector<Project> unasked;
          for (const std::string& root : roots.get()) {
              if (owners.projects().find(root) == nullptr)
                  unasked.push_back(Project::read({{type_token, root}}, nullptr));
          }
          return unasked;
      }) {}

Sandboxes::Neighbours& Sandboxes::neighbours_in(const std::string& repository) {
    const std::scoped_lock lock(mutex_);
    return neighbours_.try_emplace(repository, repository, owners_, job_).first->second;
}

void Sandboxes::plan(tree::Planning& planning) {
    const std::string& temp = layout_.temp.value;
    tree::Group* group =
        planning.open(temp, "",
                      {.kind = Kind::sandbox,
                       .too_recent = Reason::sandbox_too_recent,
                       .least_age = limit_,
                       .git = tree::GitRule::unsaved_work_unless_orphaned,
                       .last_look = [this](const std::string& name, Time) { return last_look(name); }});
    if (group == nullptr) return;
    Owners::Share share;
    try {
        share = owners_.share_of(layout_.root, group->top(), job_.halt);
    } catch (const Failure& failure) {
        share.found.unreadable = {{"", failure.what()}};
    }
    for (Owners::Sandbox& sandbox : share.own) {
        group->add(sandbox.name, sandbox.type);
        own_.emplace(sandbox.name, sandbox);
    }
    group->look(std::move(share.found));

    tree::Entries& entries = group->entries();
    std::ranges::sort(entries.all, {}, [&](const tree::Entry& entry) { return entries.relative(entry); });
    for (tree::Entry& entry : entries.all) {
        job_.halt.check();
        const Owners::Sandbox& sandbox = own_.find(entries.relative(entry))->second;
        entries.details[entry.name_at].description = "plan " + plan_id_in(sandbox.name);
        if (sandbox.ownership.facts.doubt) entry.wait = gc::Wait::if_possible;
        group->decide(entry, [&](Duration age) { return judge(sandbox, age); });
    }
    planning.add(*group);
    for (const Owners::Sandbox& sandbox : share.of_other_projects) {
        planning.plan.add({.kind = Kind::sandbox, .reason = Reason::other_project},
                          {.path = join(temp, sandbox.name), .message = of_another(sandbox.ownership.owner).message});
    }
}

gc::Decision Sandboxes::judge(const Owners::Sandbox& sandbox, Duration age) {
    if (sandbox.type == os::FileType::symlink) return {Reason::unreadable, "a symlink, which is not followed"};
    SandboxFacts facts = sandbox.ownership.facts;
    const auto repository = age > limit_ && facts.plan != PlanState::unfinished
                                ? origin_of(join(layout_.temp.value, sandbox.name)).repository
                                : std::nullopt;
    if (!repository) return judge_sandbox(age, limit_, facts, job_.review);
    // Even a database that knows the plan may be a copy, of one in which the plan has gone on.
    std::optional<std::string> gap;
    try {
        const auto neighbours = neighbours_in(*repository).projects.get();
        for (const Project& neighbour : *neighbours) {
            if (neighbour.plans.state_of_sandbox(sandbox.name) > facts.plan) return of_another(neighbour.root);
            if (neighbour.gap) gap = neighbour.gap;
        }
    } catch (const Failure& failure) {
        gap = failure.what();
    }
    if (gap && !facts.plan) facts.gap = gap;
    return judge_sandbox(age, limit_, facts, job_.review);
}

std::optional<gc::Decision> Sandboxes::last_look(const std::string& name) {
    const Owners::Sandbox& judged = own_.find(name)->second;
    const Owners::Sandbox now{name, judged.type, owners_.ownership_now(layout_.temp.value, name)};
    if (now.ownership.owner != layout_.root) return of_another(now.ownership.owner);
    if (now.ownership.facts.doubt && !judged.ownership.facts.doubt)
        return gc::Decision{Reason::sandbox_too_recent, "it became doubtful during the sweep"};
    gc::Decision decision = judge(now, Duration::max()); // its age has not changed
    return disposable(decision.reason) ? std::nullopt : std::optional(std::move(decision));
}

} // namespace awagc::cleveragents
