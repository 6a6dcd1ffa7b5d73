#include "daemon/targets/tree/find.hpp"

#include "base/text.hpp"
#include "daemon/gc/own_folder.hpp"
#include "daemon/os/git_layout.hpp"

namespace awagc::tree {
namespace {

class Finder final : public os::Visitor {
public:
    Finder(Found& found, const Choose& choose, const Take& take) : found_(found), choose_(choose), take_(take) {}

    os::Step visit(const os::Place& place) override {
        const auto& [name, type] = place.entry;
        moved_.resize(place.depth + 1);
        if (gc::is_trash(name)) found_.trash.push_back(place.relative());
        if (gc::is_ours(name) || is_repository_or_store(name)) return os::Step::pass;
        const Choice choice = choose_(place);
        if (choice == Choice::take) {
            take_(place.above.empty() ? name : place.relative(), type, moved_.back());
        } else if (const auto target = type == os::FileType::symlink ? place.folder.link(name) : std::nullopt) {
            found_.symlinks.push_back({place.folder.path_of(name), absolute_from(place.folder.path(), *target)});
        }
        return choice == Choice::enter && type == os::FileType::folder ? os::Step::enter : os::Step::pass;
    }

    /// Moving a folder renews no ctime but its own. Adding to it renews its mtime too, so a ctime that is the later
    /// of the two tells of a move, or of a copy that kept the dates.
    void entered(const os::Dir& /*folder*/, const os::Stat& stat) override {
        moved_.push_back(std::max(moved_.empty() ? Time::min() : moved_.back(),
                                  stat.changed > stat.modified ? stat.changed : Time::min()));
    }

    void found_mount(const os::Place& place) override { found_.mounts.push_back(place.relative()); }

    void failed(const os::Place& place, const Failure& failure) override {
        found_.unreadable.emplace_back(place.relative(), failure.what());
    }

private:
    Found& found_;
    const Choose& choose_;
    const Take& take_;
    /// One for each level of the walk.
    std::vector<Time> moved_;
};

} // namespace

bool is_repository_or_store(std::string_view name) {
    return os::is_dot_git(name) || (name.size() == 4 && name.front() == '.' && lower(name) == ".awa");
}

Found find(const os::Dir& top, const os::Halt& halt, const Choose& choose, const Take& take) {
    Found found;
    Finder finder(found, choose, take);
    try {
        os::walk(top, finder, halt);
    } catch (const Failure& failure) {
        return {.unreadable = {{"", failure.what()}}}; // a rule that ranks its entries must see them all
    }
    return found;
}

} // namespace awagc::tree
