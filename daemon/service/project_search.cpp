#include "daemon/service/project_search.hpp"

#include "daemon/targets/tree/markers.hpp"

namespace awagc::service {

std::vector<TargetId> find_projects(const std::string& folder, const TargetTypes& types, Search& search) {
    tree::Markers markers{.hides =
                              [&](std::string_view name) {
                                  return std::ranges::any_of(types, [&](const TargetType* type) {
                                      return type->hides_projects && type->hides_projects(name);
                                  });
                              },
                          .passed_over = search.passed_over};
    std::vector<TargetId> kinds;
    for (const TargetType* type : types) {
        for (const TargetType::Marker& marker : type->markers) {
            markers.folders.push_back(marker.folder);
            kinds.push_back({std::string(type->token), "", marker.name, marker.name.has_value()});
        }
    }
    const tree::Marked marked = tree::find_markers(folder, markers, search.halt, search.listener);
    search.warnings.append_range(marked.unreadable);
    std::vector<TargetId> found;
    for (const auto& [root, marker] : marked.projects) found.emplace_back(kinds[marker]).root = root;
    return found;
}

} // namespace awagc::service
