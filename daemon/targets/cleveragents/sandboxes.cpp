#include "daemon/targets/cleveragents/sandboxes.hpp"

#include "daemon/targets/cleveragents/worktree.hpp"

#include <algorithm>

namespace awagc::cleveragents {
namespace {

tree::Choice choose_sandbox(const os::Place& place) {
    const bool could_be_one = place.entry.type == os::FileType::folder || place.entry.type == os::FileType::symlink;
    return could_be_one && sandbox_suffix(place.entry.name) ? tree::Choice::take : tree::Choice::pass;
}

} // namespace

Sandboxes::Sandboxes(Projects projects, Duration limit)
    : limit_(limit), known_([projects = std::move(projects)] { return PlanBook::of(projects()); }) {}

void Sandboxes::plan(const std::string& path, tree::Collection& collection, const gc::Job& job, gc::Plan& plan) {
    std::optional<os::Dir> temp;
    try {
        temp = os::Dir::open(path);
    } catch (const Failure& failure) {
        plan.add({.kind = Kind::sandbox, .reason = Reason::unreadable}, {.path = path, .message = failure.what()});
    }
    if (!temp) return;
    auto sandboxes = collection.gather(std::move(*temp), Kind::sandbox, choose_sandbox, job, plan);
    std::ranges::sort(sandboxes, {}, &tree::Entry::relative);
    const Time now = wall_clock();
    for (tree::Entry& sandbox : sandboxes) {
        job.halt.check();
        const Time newest = sandbox.survey.newest_modified;
        gc::Decision decision = judge(sandbox, gc::age_at(now, newest), job.review);
        collection.add(std::move(sandbox), {Kind::sandbox, std::move(decision), newest, Reason::sandbox_too_recent},
                       plan);
    }
}

gc::Decision Sandboxes::judge(const tree::Entry& sandbox, Duration age, gc::Review review) {
    if (sandbox.survey.top.type == os::FileType::symlink)
        return {Reason::unreadable, "a symlink, which is not followed"};
    if (age <= limit_) return judge_sandbox(age, limit_, Claim::none, review);
    // What another user's `.git` file points to is not ours to open.
    if (auto protection = tree::protection_of(sandbox); protection && protection->reason != Reason::in_use) {
        return *protection;
    }
    try {
        const auto worktree = worktree_of(*sandbox.base, sandbox.relative);
        const auto known = known_.get();
        const auto own = worktree ? book_of(worktree->repository()) : known;
        const Claim claim = std::max(known->claim_on(sandbox.relative), own->claim_on(sandbox.relative));
        // One project's schedule must not cut short what another has asked to keep.
        const auto theirs = review == gc::Review::none ? known->owners_limit(sandbox.relative) : std::nullopt;
        gc::Decision decision = judge_sandbox(age, std::max(limit_, theirs.value_or(limit_)), claim, review);
        if (claim == Claim::unknown) decision.message = known->gap().empty() ? own->gap() : known->gap();
        if (disposable(decision.reason) && worktree && worktree->locked()) {
            return {Reason::in_use, "git has the worktree locked"};
        }
        return decision;
    } catch (const Failure& failure) {
        return {Reason::unreadable, failure.what()};
    }
}

std::shared_ptr<const PlanBook> Sandboxes::book_of(const std::string& repository) {
    const std::scoped_lock lock(mutex_);
    const auto read = [repository] { return PlanBook::of({Layout(repository, {})}); };
    return by_repository_.try_emplace(repository, read).first->second.get();
}

void Sandboxes::forget() {
    known_.forget();
    by_repository_.clear();
}

std::optional<gc::Decision> Sandboxes::last_look(const tree::Entry& sandbox) {
    gc::Decision decision = judge(sandbox, Duration::max(), gc::Review::by_person); // its age has not changed
    return disposable(decision.reason) ? std::nullopt : std::optional(std::move(decision));
}

} // namespace awagc::cleveragents
