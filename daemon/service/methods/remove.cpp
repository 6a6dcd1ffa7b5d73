#include "base/paths.hpp"
#include "daemon/os/deadline.hpp"
#include "daemon/service/methods/methods.hpp"

#include <set>

namespace awagc::service {
namespace {

/// The roots of the projects that the caller stands in. On a mount that is silent, that is the nearest enrolled one.
std::set<std::string> keys_near(const proto::Selection& selection, const TargetFinder& finder,
                                const std::vector<TargetId>& enrolled) {
    const std::string cwd = selection.cwd.value_or("/");
    std::set<std::string> keys;
    if (os::answers_of({cwd}, [cwd](std::size_t) { return os::free_space_at(cwd).value(); }).front()) {
        for (const TargetSpec& near : finder.nearest(selection, os::real_path(cwd))) keys.insert(near.id.key());
        return keys;
    }
    for (std::string folder = cwd; keys.empty() && folder != "/"; folder = parent_of(folder)) {
        for (const TargetId& id : enrolled) {
            if (id.is_project() && id.root == folder) keys.insert(id.key());
        }
    }
    return keys;
}

} // namespace

/// What is enrolled is matched by name, since its folder or its rule may be gone.
proto::Withdrawn remove(const proto::Selection& params, const Request& request, const TargetFinder& finder,
                        const TargetTypes& types, Enroller& enroller, Follower& follower) {
    const proto::Selection selection = finder.checked(params);
    if (!selection.is_given()) throw Failure(Exit::usage, "name a target with root, cwd, rule, tool or everywhere");
    const auto enrolled = enroller.enrolled();
    const auto near = selection.is_explicit() ? std::set<std::string>() : keys_near(selection, finder, enrolled);
    const auto names = names_in(selection);
    std::set<std::string> roots;
    for (const std::string& root : selection.root) {
        const bool is_known = std::ranges::contains(enrolled, normal(root), &TargetId::root);
        roots.insert(is_known ? normal(root) : os::real_path_if_answering(root));
    }

    if (selection.scan && selection.root.empty()) roots.insert(os::real_path_if_answering(selection.cwd.value_or("/")));
    const auto is_chosen = [&](const std::string& folder) {
        const auto holds_it = [&](const std::string& root) { return is_within(folder, root); };
        return selection.scan ? std::ranges::any_of(roots, holds_it) : roots.contains(folder);
    };

    proto::Withdrawn result;
    result.unfollowed = follower.unfollow(
        [&](const std::string& folder) { return !selection.type && (selection.everywhere || is_chosen(folder)); });
    for (const TargetId& id : enrolled) {
        const bool is_named = ((id.is_project() || selection.scan) && is_chosen(id.root)) ||
                              (id.name && std::ranges::contains(names, std::pair(id.type, *id.name)));
        if (selection.type.value_or(id.type) != id.type) continue;
        if (!selection.everywhere && !is_named && !near.contains(id.key())) continue;
        follower.remember_withdrawn(id);
        enroller.withdraw(id, request.halt);
        result.targets.push_back(types.ref(id));
    }
    if (!result.targets.empty() || !result.unfollowed.empty()) return result;
    throw Failure(Exit::not_found, "no such target is enrolled; `awagc-client status` lists them");
}

} // namespace awagc::service
