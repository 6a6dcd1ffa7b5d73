#pragma once

#include "daemon/targets/tree/find.hpp"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace awagc::tree {

/// A glob that is matched one path part at a time, so that a walk enters only folders that can hold a match.
/// As in a shell, a name that begins with a dot is matched only by a part that does.
class Glob {
public:
    /// Which parts of the pattern the next name may match, a bit for each.
    using State = std::uint64_t;

    /// Throws `std::invalid_argument`, which says what is wrong.
    explicit Glob(std::string_view pattern);

    [[nodiscard]] State start() const { return widen(1); }
    [[nodiscard]] State after(State state, const std::string& name) const;
    [[nodiscard]] bool matches(State state) const { return (state >> parts_.size() & 1) != 0; }
    [[nodiscard]] bool may_match_below(State state) const { return (state & ~(State{1} << parts_.size())) != 0; }
    /// The pattern ends in a slash.
    [[nodiscard]] bool folders_only() const { return folders_only_; }

private:
    /// Adds the states in which a `**` has matched all that it will.
    [[nodiscard]] State widen(State state) const;

    std::vector<std::string> parts_;
    bool folders_only_;
};

/// Takes what a glob matches, and enters only folders that can hold a match. For one walk.
Choose matching(std::string_view pattern);

} // namespace awagc::tree
