#pragma once

#include "client/arguments.hpp"
#include "client/format.hpp"
#include "proto/json.hpp"

/// The daemon's results, for people.
namespace awagc::client {

/// Candidates as they came: each string holds objects with commas between them.
using Batches = std::vector<std::string>;
void each_candidate(const Batches& batches, const std::function<void(const Json&)>& visit);
/// Its id if it has no path of its own, else its path.
std::string name_of_candidate(const Json& candidate);

/// One target of a plan, a sweep or an enrolment.
void show_target(Terminal& to, const Json& target, const Batches& batches, Detail detail);
/// The sentence that sums a target up.
std::string verdict_on(const Json& target);
/// What blocks it, its failures and warnings, and the line that sums it up.
void show_conclusion(Terminal& to, const Json& target, const Batches& batches, Detail detail);
void show_settings(Terminal& to, const Json& settings);
void show_enrolled(const Json& result);
void show_withdrawn(const Json& result);

/// In the layout of `agents cleanup`.
void show_cleanup(Terminal& to, const Json& target, const Batches& batches, Detail detail);
void show_cleanup_settings(const Json& target);

void show_status(const Json& status);
void show_event(const Json& event);
void show_history(const Json& result, Detail detail);

void show_policy(const Json& result);
void show_why(const Json& result, Detail detail);
void show_usage(const Json& result);

/// How many items of a list a summary shows.
constexpr std::size_t shortlist = 10;
/// Says how many a summary left out, if any.
void show_remainder(Terminal& to, std::size_t total, Detail detail, std::size_t shown = shortlist);

} // namespace awagc::client
