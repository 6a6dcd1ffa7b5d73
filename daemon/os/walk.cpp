#include "daemon/os/walk.hpp"

#include <deque>

namespace awagc::os {
namespace {

/// Folders further up than this are closed, and reopened through `..` on the way back.
constexpr std::size_t open_levels = 12;

struct Level {
    std::optional<Dir> folder; ///< Nothing for the top, and while closed.
    FileId id;
    std::vector<DirEntry> entries;
    std::size_t next = 0;
};

class Walk {
public:
    Walk(const Dir& top, Visitor& visitor) : top_(top), visitor_(visitor) {
        levels_.push_back({.folder = std::nullopt, .id = top.stat().id, .entries = top.list()});
    }

    /// Returns false when the walk is over.
    bool step() {
        Level& level = levels_.back();
        if (level.next < level.entries.size()) {
            ++level.next;
            at_current([&](const Place& place) {
                if (visitor_.visit(place) == Step::enter) enter(place);
            });
            return true;
        }
        if (levels_.size() == 1) return false;
        leave();
        at_current([&](const Place& place) { visitor_.left(place); });
        return true;
    }

private:
    template <class Act>
    void at_current(Act act) {
        const Level& level = levels_.back();
        const Place place{.folder = level.folder ? *level.folder : top_,
                          .entry = level.entries[level.next - 1],
                          .above = above_,
                          .depth = levels_.size() - 1};
        try {
            act(place);
        } catch (const Failure& failure) {
            visitor_.failed(place, failure);
        }
    }

    void enter(const Place& place) {
        auto folder = place.folder.child(place.entry.name);
        if (!folder) return;
        const Stat stat = folder->stat();
        if (stat.leaves(levels_.back().id.device)) return visitor_.found_mount(place);
        visitor_.entered(*folder, stat);
        auto entries = folder->list();
        levels_.push_back({.folder = std::move(folder), .id = stat.id, .entries = std::move(entries)});
        above_ = join(above_, place.entry.name);
        if (levels_.size() > open_levels) levels_[levels_.size() - open_levels].folder.reset();
    }

    void leave() {
        const Level done = std::move(levels_.back());
        levels_.pop_back();
        above_ = parent_of(above_);
        Level& level = levels_.back();
        if (levels_.size() > 1 && !level.folder && done.folder) level.folder = done.folder->parent(level.id);
    }

    const Dir& top_;
    Visitor& visitor_;
    std::deque<Level> levels_; // a Place refers into its level while the next one is added
    std::string above_;
};

} // namespace

void walk(const Dir& top, Visitor& visitor, const Halt& halt) {
    for (Walk walking(top, visitor); walking.step();) halt.check();
}

} // namespace awagc::os
