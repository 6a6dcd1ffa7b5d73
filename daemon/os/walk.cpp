#include "daemon/os/walk.hpp"

#include "daemon/os/threads.hpp"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>

namespace awagc::os {
namespace {

/// Folders further up than this are closed, and reopened through `..` on the way back.
constexpr std::size_t open_levels = 12;

struct Level {
    std::optional<Dir> folder; ///< Nothing for the top, and while closed.
    FileId id;
    std::vector<DirEntry> entries;
    std::size_t next = 0;
    /// The length of its path below the top.
    std::size_t path_length = 0;
};

/// Entries that one thread has given up for another to walk.
struct Share {
    Dir folder;
    Level level;
    std::string above;
    std::size_t depth;
};

class Walk {
public:
    Walk(const Dir& top, Visitor& visitor) : top_(top), visitor_(visitor) {
        const Stat stat = top.stat();
        visitor.entered(top, stat);
        levels_.push_back({.id = stat.id, .entries = top.list()});
        visitor.listed(top, levels_.back().entries);
    }

    Walk(Share& share, Visitor& visitor)
        : top_(share.folder), visitor_(visitor), above_(std::move(share.above)), depth_(share.depth) {
        levels_.push_back(std::move(share.level));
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

    /// Gives up half of what is left in the highest folder that has any, which is likely the most work.
    std::optional<Share> split() {
        for (std::size_t depth = 0; depth < std::min(levels_.size(), open_levels); ++depth) {
            Level& level = levels_[depth];
            const std::size_t count = (level.entries.size() - level.next + (depth + 1 < levels_.size() ? 1 : 0)) / 2;
            if (count == 0 || (depth > 0 && !level.folder)) continue;
            const auto first = level.entries.end() - static_cast<std::ptrdiff_t>(count);
            Share share{(level.folder ? *level.folder : top_).again(),
                        {.id = level.id,
                         .entries = {std::move_iterator(first), std::move_iterator(level.entries.end())},
                         .path_length = level.path_length},
                        above_.substr(0, level.path_length),
                        depth_ + depth};
            level.entries.erase(first, level.entries.end());
            return share;
        }
        return std::nullopt;
    }

private:
    template <class Act>
    void at_current(Act act) {
        const Level& level = levels_.back();
        const Place place{.folder = level.folder ? *level.folder : top_,
                          .entry = level.entries[level.next - 1],
                          .above = above_,
                          .depth = depth_ + levels_.size() - 1};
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
        visitor_.listed(*folder, entries);
        above_.append(above_.empty() ? "" : "/").append(place.entry.name);
        levels_.push_back({std::move(folder), stat.id, std::move(entries), 0, above_.size()});
        if (levels_.size() > open_levels) levels_[levels_.size() - open_levels].folder.reset();
    }

    void leave() {
        const Level done = std::move(levels_.back());
        levels_.pop_back();
        Level& level = levels_.back();
        above_.resize(level.path_length);
        if (levels_.size() > 1 && !level.folder && done.folder) level.folder = done.folder->parent(level.id);
    }

    const Dir& top_;
    Visitor& visitor_;
    std::deque<Level> levels_; // a Place refers into its level while the next one is added
    std::string above_;
    std::size_t depth_ = 0;
};

/// Threads that hand each other work whenever one has none.
class Team {
public:
    explicit Team(const Halt& halt) : halt_(halt) {}

    /// `first` is the walk under way, for one of the threads.
    void work(Walk* first, Visitor& visitor) {
        if (first != nullptr) finish([&] { run(*first); });
        while (auto share = next_share()) {
            finish([&] {
                Walk walk(*share, visitor);
                run(walk);
            });
        }
    }

private:
    void run(Walk& walk) {
        for (; walk.step() && !failed_; halt_.check()) {
            if (wanted_.load(std::memory_order_relaxed) <= 0) continue;
            auto share = walk.split();
            if (!share) continue;
            const std::scoped_lock lock(mutex_);
            shares_.push_back(std::move(*share));
            ++unfinished_;
            --wanted_;
            changed_.notify_one();
        }
    }

    void finish(const std::function<void()>& work) {
        std::exception_ptr problem;
        try {
            work();
        } catch (...) {
            problem = std::current_exception();
        }
        const std::scoped_lock lock(mutex_);
        if (problem) failed_ = true;
        if (--unfinished_ == 0 || problem) changed_.notify_all();
        if (problem) std::rethrow_exception(problem);
    }

    std::optional<Share> next_share() {
        std::unique_lock lock(mutex_);
        ++wanted_;
        changed_.wait(lock, [this] { return !shares_.empty() || unfinished_ == 0 || failed_; });
        if (shares_.empty() || failed_) return std::nullopt;
        Share share = std::move(shares_.front());
        shares_.pop_front();
        return share;
    }

    const Halt& halt_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Share> shares_;
    std::size_t unfinished_ = 1;
    /// Idle threads for which there is no share yet.
    std::atomic<int> wanted_ = 0;
    std::atomic<bool> failed_ = false;
};

} // namespace

void walk(const Dir& top, Visitor& visitor, const Halt& halt) {
    for (Walk walking(top, visitor); walking.step();) halt.check();
}

void walk_together(const Dir& top, const std::function<Visitor&()>& new_visitor, std::size_t steps_alone,
                   const Halt& halt) {
    std::vector<Visitor*> visitors{&new_visitor()};
    Walk first(top, *visitors.front());
    for (; steps_alone > 0; --steps_alone, halt.check()) {
        if (!first.step()) return;
    }
    const unsigned threads = threads_for(SIZE_MAX, 1);
    while (visitors.size() < threads) visitors.push_back(&new_visitor());
    Team team(halt);
    parallel_for(threads, threads,
                 [&](std::size_t index, unsigned) { team.work(index == 0 ? &first : nullptr, *visitors[index]); });
}

} // namespace awagc::os
