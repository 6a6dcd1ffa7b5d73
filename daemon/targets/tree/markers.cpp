#include "daemon/targets/tree/markers.hpp"

#include "daemon/os/platform.hpp"
#include "daemon/os/walk.hpp"
#include "daemon/targets/tree/find.hpp"

#include <atomic>
#include <list>

namespace awagc::tree {
namespace {

bool holds_no_projects(const os::Place& place) {
    constexpr auto names =
        std::to_array<std::string_view>({"node_modules", ".cache", "__pycache__", "site-packages", ".npm",
                                         ".pnpm-store", ".gradle", ".m2", ".rustup", ".cargo"});
    const std::string& name = place.entry.name;
    const std::string& above = place.folder.path();
    return std::ranges::contains(names, name) || is_repository_or_store(name) || name.starts_with(".awagc") ||
           name.starts_with(".Trash") || (name == "Trash" && above.ends_with("/share")) ||
           (name == "Caches" && above.ends_with("/Library"));
}

/// One thread's part of a search.
class MarkerFinder final : public os::Visitor {
public:
    MarkerFinder(const Markers& markers, const os::Dir& top, std::function<void()> tick)
        : markers_(markers), trusts_links_(os::links_count_subfolders(top.fd())), tick_(std::move(tick)) {}

    void listed(const os::Dir& /*folder*/, std::vector<os::DirEntry>& entries) override {
        const bool is_cache = std::ranges::contains(entries, "CACHEDIR.TAG", &os::DirEntry::name);
        std::erase_if(entries, [&](const auto& entry) { return is_cache || entry.type != os::FileType::folder; });
        tick_();
    }

    os::Step visit(const os::Place& place) override {
        const std::string& name = place.entry.name;
        for (std::size_t position = 0; const std::string& marker : markers_.folders) {
            ++position;
            const std::string path = marker.ends_with(name) ? place.folder.path_of(name) : "";
            if (!path.ends_with('/' + marker)) continue;
            found.projects.emplace(normal(path.substr(0, path.size() - marker.size())), position - 1);
            return os::Step::pass;
        }
        if (holds_no_projects(place) || markers_.hides(name)) return os::Step::pass;
        // Most folders have no folder in them, and so no marker. Their link count says so without a listing.
        if (trusts_links_ && os::has_two_links(place.folder.fd(), name.c_str())) return os::Step::pass;
        return std::ranges::contains(markers_.passed_over, place.folder.path_of(name)) ? os::Step::pass
                                                                                       : os::Step::enter;
    }

    void found_mount(const os::Place& /*place*/) override {}
    void failed(const os::Place& /*place*/, const Failure& failure) override {
        found.unreadable.emplace_back(failure.what());
    }

    Marked found;

private:
    const Markers& markers_;
    bool trusts_links_;
    std::function<void()> tick_;
};

} // namespace

Marked find_markers(const std::string& top, Markers markers, const os::Halt& halt, gc::Listener& listener) {
    const auto folder = os::Dir::open(top);
    if (!folder) return {};
    // Opening a mount to learn that it is one would wait for its server.
    for (const os::Mount& mount : os::mounts()) {
        if (mount.is_remote && is_within(mount.path, top)) markers.passed_over.push_back(mount.path);
    }
    std::atomic<std::size_t> listed = 0;
    const auto tick = [&] { listener.progressed("searching folders", ++listed, 0); };
    std::list<MarkerFinder> finders;
    os::walk_together(
        *folder, [&]() -> os::Visitor& { return finders.emplace_back(markers, *folder, tick); }, 64, halt);
    Marked all;
    for (MarkerFinder& finder : finders) {
        all.projects.merge(finder.found.projects);
        all.unreadable.append_range(finder.found.unreadable);
    }
    std::ranges::sort(all.unreadable);
    return all;
}

} // namespace awagc::tree
