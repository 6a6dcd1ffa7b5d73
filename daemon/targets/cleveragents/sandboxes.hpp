#pragma once

#include "daemon/targets/cleveragents/plans.hpp"
#include "daemon/targets/tree/collection.hpp"

namespace awagc::cleveragents {

/// The sandboxes in a temp directory, which all of a user's projects share.
class Sandboxes {
public:
    /// `projects` are those whose databases are always asked; the first is the target's own.
    Sandboxes(Projects projects, Duration limit);

    void plan(const std::string& path, tree::Collection& collection, const gc::Job& job, gc::Plan& plan);
    /// Makes the next last look read the databases anew.
    void forget();
    std::optional<gc::Decision> last_look(const tree::Entry& sandbox);

private:
    /// `age` is that of the newest thing in it.
    gc::Decision judge(const tree::Entry& sandbox, Duration age, gc::Review review);
    std::shared_ptr<const PlanBook> book_of(const std::string& repository);

    Duration limit_;
    tree::Recent<PlanBook> known_;
    std::mutex mutex_;
    std::map<std::string, tree::Recent<PlanBook>> by_repository_;
};

} // namespace awagc::cleveragents
