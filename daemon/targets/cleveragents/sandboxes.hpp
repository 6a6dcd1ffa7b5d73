#pragma once

#include "daemon/targets/cleveragents/owners.hpp"
#include "daemon/targets/tree/target.hpp"

namespace awagc::cleveragents {

/// One project's sandboxes, in a temp folder that all of a user's projects share.
class Sandboxes {
public:
    Sandboxes(const Layout& layout, Owners& owners, Duration limit, const gc::Job& job);

    void plan(tree::Planning& planning);

private:
    gc::Decision judge(const Owners::Sandbox& sandbox, Duration age);
    std::optional<gc::Decision> last_look(const std::string& name);
    [[nodiscard]] std::vector<Project> read_neighbours();

    const Layout& layout_;
    Owners& owners_;
    Duration limit_;
    gc::Job job_;
    std::map<std::string, Owners::Sandbox, std::less<>> own_;
    /// The other projects in this one's repository that nobody has enrolled. Finding them takes a search.
    tree::Once<std::vector<std::string>> neighbour_roots_;
    tree::Recent<std::vector<Project>> neighbours_;
};

} // namespace awagc::cleveragents
