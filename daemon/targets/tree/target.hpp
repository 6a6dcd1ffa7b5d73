#pragma once

#include "daemon/gc/target.hpp"
#include "daemon/targets/tree/collection.hpp"

namespace awagc::tree {

/// A target whose plan fills a collection. Its guard lets sweeps of one folder take turns, whichever process they
/// are in, and shuts out no writer.
class Target : public gc::Target {
public:
    std::unique_ptr<gc::Guard> guard(const gc::Job& job) final;
    void free_trash(const gc::Job& job, gc::Ledger& ledger) final;

protected:
    /// Replaces that of the last plan.
    Collection& new_collection(Collection::Hooks hooks) { return collection_.emplace(std::move(hooks)); }

private:
    class Guard;

    /// Where sweeps take turns.
    [[nodiscard]] virtual const std::string& shared_folder() const = 0;
    /// Removes the candidates that are no entries; if that blocks the plan, the entries stay. `held` is raised to
    /// the longest that it shuts a writer out.
    virtual void before_entries(const gc::Job& /*job*/, gc::Ledger& /*ledger*/, Duration& /*held*/) {}

    std::optional<Collection> collection_;
};

} // namespace awagc::tree
