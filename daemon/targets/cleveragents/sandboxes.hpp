#pragma once

#include "daemon/targets/cleveragents/owners.hpp"
#include "daemon/targets/tree/target.hpp"

namespace awagc::cleveragents {

/// One project's sandboxes, in a temp folder that all of a user's projects share.
class Sandboxes {
public:
    Sandboxes(const Layout& layout, Owners& owners, Duration limit, const gc::Job& job)
        : layout_(layout), owners_(owners), limit_(limit), job_(job) {}

    void plan(tree::Planning& planning);

private:
    /// The projects in one repository that are neither chosen nor enrolled. Finding them takes a search.
    struct Neighbours {
        Neighbours(const std::string& repository, Owners& owners, const gc::Job& job);
        tree::Once<std::vector<std::string>> roots;
        tree::Recent<std::vector<Project>> projects;
    };

    gc::Decision judge(const Owners::Sandbox& sandbox, Duration age);
    std::optional<gc::Decision> last_look(const std::string& name);
    Neighbours& neighbours_in(const std::string& repository);

    const Layout& layout_;
    Owners& owners_;
    Duration limit_;
    gc::Job job_;
    std::map<std::string, Owners::Sandbox, std::less<>> own_;
    std::mutex mutex_;
    std::map<std::string, Neighbours> neighbours_;
};

} // namespace awagc::cleveragents
