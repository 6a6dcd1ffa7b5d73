#pragma once

#include "daemon/targets/tree/group.hpp"
#include "daemon/targets/type.hpp"

#include <list>

namespace awagc::tree {

/// One plan in the making. A target opens a group for each folder and kind, decides on its entries, and adds it.
class Planning {
public:
    Planning(Scene scene, gc::Plan& into) : plan(into), scene_(scene) {}

    /// A group for the folder `below` a base, which may be reached through symlinks while that folder may not.
    /// Null if it is absent. If it cannot be opened, that is added to the plan instead.
    Group* open(const std::string& base, std::string_view below, Treatment treatment);
    void add(Group& group);

    [[nodiscard]] const gc::Job& job() const { return scene_.job; }
    /// Throws a `Failure` if the process table cannot be read.
    [[nodiscard]] const os::OpenFiles& open_files() const { return scene_.open_files.get(); }
    gc::Plan& plan;

private:
    friend class Target;

    Scene scene_;
    std::list<Group> groups_;
    /// Each group's entries, by the first of its labels.
    using Labels = std::map<std::uint32_t, std::shared_ptr<const Entries>, std::greater<>>;
    std::shared_ptr<Labels> labels_ = std::make_shared<Labels>();
    std::uint32_t label_count_ = 0;
};

/// A target whose candidates are entries. Its guard is the last look at each, and shuts out no writer.
class Target : public gc::Target {
public:
    explicit Target(const Opening& opening);

    gc::Plan plan(const gc::Job& job) final { return make_plan(job, job.review == gc::Review::none); }
    std::unique_ptr<gc::Guard> guard(const gc::Job& job) final;
    void free_trash(const gc::Job& job, gc::Ledger& ledger) final;
    void put_back(gc::Undoing& undoing) override;
    void settle(const gc::Job& job, gc::UndoBatch& batch) override;

private:
    class Guard;

    virtual void fill(Planning& planning) = 0;
    /// Removes the candidates that are no entries; if that blocks the plan, the entries stay. `held` is raised to
    /// the longest that it shuts a writer out.
    virtual void before_entries(const gc::Job& /*job*/, gc::Ledger& /*ledger*/, Duration& /*held*/) {}

    gc::Plan make_plan(const gc::Job& job, bool trusts_memory);

    std::string key_;
    proto::AgeBy age_by_;
    gc::TargetCache& cache_;
    Round& round_;
    /// That of the last plan.
    std::optional<Planning> planning_;
};

/// A target without candidates, which can still put back what was taken from its root.
std::unique_ptr<gc::Target> remains_of(const Opening& opening);

} // namespace awagc::tree
