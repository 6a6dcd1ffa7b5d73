#include "daemon/targets/tree/glob.hpp"

#include "base/text.hpp"

#include <fnmatch.h>
#include <stdexcept>

namespace awagc::tree {

Glob::Glob(std::string_view pattern) : parts_(split(pattern, '/')), folders_only_(pattern.ends_with('/')) {
    constexpr std::size_t length_limit = 1024;
    constexpr std::size_t part_limit = 63; // a bit for each, and one for the match
    std::erase(parts_, ".");
    if (pattern.starts_with('/') || pattern.starts_with("~/")) throw std::invalid_argument("must be relative to root");
    if (parts_.empty()) throw std::invalid_argument("must name something below root");
    if (pattern.size() > length_limit || parts_.size() > part_limit || pattern.contains('\0')) {
        throw std::invalid_argument("must be text of at most 1024 bytes and 63 parts");
    }
    for (const std::string& part : parts_) {
        if (part == "..") throw std::invalid_argument("must not contain ..");
        if (part != "**" && part.contains("**")) {
            throw std::invalid_argument("may have ** only between slashes, as in **/*.log");
        }
    }
    if (parts_.back() == "**") parts_.back() = "*"; // a match is taken whole, so nothing deeper could be one
}

Glob::State Glob::widen(State state) const {
    for (std::size_t part = 0; part < parts_.size(); ++part) {
        if ((state >> part & 1) != 0 && parts_[part] == "**") state |= State{2} << part;
    }
    return state;
}

Glob::State Glob::after(State state, const std::string& name) const {
    State next = 0;
    for (std::size_t part = 0; part < parts_.size(); ++part) {
        if ((state >> part & 1) == 0 || ::fnmatch(parts_[part].c_str(), name.c_str(), FNM_PERIOD) != 0) continue;
        next |= State{parts_[part] == "**" ? 1U : 2U} << part;
    }
    return widen(next);
}

Choose matching(std::string_view pattern) {
    const Glob glob(pattern);
    // One state for each level of the walk.
    return [glob, states = std::vector{glob.start()}](const os::Place& place) mutable {
        states.resize(place.depth + 1);
        const Glob::State state = glob.after(states.back(), place.entry.name);
        if (glob.matches(state) && (place.entry.type == os::FileType::folder || !glob.folders_only()))
            return Choice::take;
        states.push_back(state);
        return glob.may_match_below(state) ? Choice::enter : Choice::pass;
    };
}

} // namespace awagc::tree
