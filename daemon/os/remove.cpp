#include "daemon/os/remove.hpp"

#include "daemon/os/threads.hpp"
#include "daemon/os/walk.hpp"

namespace awagc::os {
namespace {

class Remover final : public Visitor {
public:
    Step visit(const Place& place) override {
        if (place.entry.type == FileType::folder) return Step::enter;
        place.folder.unlink(place.entry.name);
        return Step::pass;
    }

    void entered(const Dir& folder, const Stat& stat) override { folder.make_writable(stat); }
    void left(const Place& place) override { place.folder.remove_folder(place.entry.name); }
    void found_mount(const Place& place) override { throw MountInTheWay(place.folder.path_of(place.entry.name)); }

    void failed(const Place& /*place*/, const Failure& failure) override {
        if (!first_error_) first_error_ = failure.what();
    }

    void throw_first_error() const {
        if (first_error_) throw Failure(Exit::failed, *first_error_);
    }

private:
    std::optional<std::string> first_error_;
};

} // namespace

void remove_tree(const Dir& parent, const DirEntry& entry, const Halt& halt) {
    if (entry.type != FileType::folder) return parent.unlink(entry.name);
    if (const auto folder = parent.child(entry.name)) {
        if (folder->stat().leaves(parent.device())) throw MountInTheWay(folder->path());
        Remover remover;
        walk(*folder, remover, halt);
        remover.throw_first_error();
    }
    parent.remove_folder(entry.name);
}

void remove_tree_together(const Dir& parent, const DirEntry& entry, const Halt& halt) {
    if (const auto folder = entry.type == FileType::folder ? parent.descend_within(entry.name) : std::nullopt) {
        const auto entries = folder->list();
        parallel_for(entries.size(), freeing_threads, [&](std::size_t index, unsigned) {
            try {
                halt.check();
                remove_tree(*folder, entries[index], halt);
            } catch (const Failure&) { // NOLINT(bugprone-empty-catch): what fails here fails again just below
            }
        });
    }
    remove_tree(parent, entry, halt);
}

} // namespace awagc::os
