#pragma once

#include "base/quantities.hpp"
#include "client/show/terminal.hpp"
#include "proto/candidate.hpp"

/// Values as people read them. Every string that comes back is inert.
namespace awagc::client {

/// "12,345"
std::string number(std::uint64_t count);
/// "1 item", "2 items"
std::string counted(std::uint64_t count, std::string_view noun);
/// "3 days ago", "in 5 minutes" or "never"
std::string when(std::optional<Time> time);
/// "2026-04-09 20:59", by the local clock.
std::string local_time(Time time);
/// Light for what stays and solid for what may go, in proportion to `largest`. Anything at all gets a cell.
std::string bar(std::uint64_t bytes, std::uint64_t reclaimable, std::uint64_t largest, int width);

/// With the paths in it shortened against a target's root, if one is given, and the home folder.
std::string shortened(std::string_view text, std::string_view root = {});
/// The type's title and the target's name or root, such as "rule staging (~/stage)".
std::string title_of(const proto::TargetRef& target);
/// What a person knows an item by: the start of its id with its date, or else its path; and its description.
std::string name_of_item(const proto::Item& item, std::string_view root);
std::string name_of_item(const proto::Candidate& candidate, std::string_view root);

Tone tone_of(Reason reason);

} // namespace awagc::client
