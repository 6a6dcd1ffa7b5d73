#pragma once

#include "base/failure.hpp"
#include "daemon/os/dir.hpp"
#include "daemon/os/halt.hpp"

#include <functional>

namespace awagc::os {

/// An entry that a walk has reached.
struct Place {
    const Dir& folder;
    const DirEntry& entry;
    /// The path of `folder` below the top of the walk.
    std::string_view above;
    /// 0 for an entry of the top folder.
    std::size_t depth;

    [[nodiscard]] std::string relative() const { return join(above, entry.name); }
};

enum class Step : std::uint8_t { pass, enter };

class Visitor {
public:
    virtual ~Visitor() = default;

    /// Called for every entry. Only a folder may be entered.
    virtual Step visit(const Place& place) = 0;
    /// Called before the entries of the top folder, and of each that is entered.
    virtual void entered(const Dir& /*folder*/, const Stat& /*stat*/) {}
    /// Called with those entries, some of which it may drop.
    virtual void listed(const Dir& /*folder*/, std::vector<DirEntry>& /*entries*/) {}
    /// Called after them, except for the top folder.
    virtual void left(const Place& /*place*/) {}
    /// The folder is a mount, and is not entered.
    virtual void found_mount(const Place& place) = 0;
    /// Opening, listing or one of the calls above failed. The walk goes on unless this throws.
    virtual void failed(const Place& place, const Failure& failure) = 0;
};

/// The one walker: depth first, to any depth with a few descriptors, through no symlink and into no mount.
/// Throws if `top` cannot be listed, or if the tree is rearranged so that the way back up is lost.
void walk(const Dir& top, Visitor& visitor, const Halt& halt);

/// The same on all cores, once it has taken `steps_alone` steps. Each thread gets a visitor of its own, which meets
/// the entries in no order and must not rely on `left`.
void walk_together(const Dir& top, const std::function<Visitor&()>& new_visitor, std::size_t steps_alone,
                   const Halt& halt);

} // namespace awagc::os
