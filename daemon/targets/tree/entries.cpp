#include "daemon/targets/tree/entries.hpp"

#include "base/quantities.hpp"
#include "base/text.hpp"
#include "daemon/gc/protection.hpp"

#include <fmt/format.h>

namespace awagc::tree {

const Details* Entries::details_of(const Entry& entry) const {
    const auto found = details.find(entry.name_at);
    return found == details.end() ? nullptr : &found->second;
}

bool Entries::is_misdated(const Entry& entry) const {
    constexpr std::chrono::minutes clock_skew{1}; // a file server's clock may be a little ahead of ours
    return entry.modified > now + clock_skew;
}

bool Entries::is_newer(const Entry& one, const Entry& other) const {
    return one.modified != other.modified ? one.modified > other.modified
                                          : natural_less(relative(other), relative(one));
}

void Entries::label(const Entry& entry, gc::Label& label) const {
    label.path.assign(top).append(top.ends_with('/') ? "" : "/").append(relative(entry));
    if (entry.modified != Time::min()) label.time = time_of(entry);
    if (const Details* more = details_of(entry)) {
        label.message = more->message;
        label.remedy = more->remedy;
        label.description = more->description;
    }
    if (label.description.empty()) label.description = description;
    if (label.remedy.empty()) label.remedy = remedy;
    if (entry.reason != Reason::arrived_recently) return;
    label.message = fmt::format("dated {} ago, but copied or changed here {} ago",
                                roughly(gc::age_at(now, entry.modified)), roughly(gc::age_at(now, entry.arrived)));
}

} // namespace awagc::tree
