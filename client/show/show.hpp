#pragma once

#include "client/invocation.hpp"
#include "client/show/format.hpp"
#include "proto/explanations.hpp"
#include "proto/undo.hpp"

/// The daemon's results, for people.
namespace awagc::client {

/// For each target, its candidates as they came: JSON objects with commas between them.
using Candidates = std::span<const std::string>;

/// What a plan offers, or a sweep did, over all its targets that are not blocked.
struct Total {
    bool dry_run = true;
    std::uint64_t count = 0;
    std::uint64_t freed = 0;
    std::uint64_t waiting = 0;
    std::uint64_t disk_bytes_waiting = 0;
    std::optional<Time> waits_until;
    std::string sweep_id;
    std::uint64_t failed = 0;
    /// Candidates that only the time of their arrival keeps.
    std::uint64_t arrived_recently = 0;
    bool has_trash = false;
    /// Whether any of it lies on a disk where nothing waits for long.
    bool below_min_free = false;
    std::map<Kind, std::uint64_t> count_by_kind;
    std::uint64_t blocked_targets = 0;

    void add(const proto::Outcome& outcome);
};
Total total_of(const proto::Outcomes& result);

void show_outcomes(Terminal& to, const proto::Outcomes& result, Candidates candidates, Detail detail);
/// What a sweep adds to the plan that was just shown, when it went as planned.
void show_after_plan(const proto::Outcomes& plan, const proto::Outcomes& sweep);
/// What blocks a target, its failures and warnings, and the lines that sum it up.
void show_conclusion(Terminal& to, const proto::Outcome& outcome, std::string_view root, std::string_view candidates,
                     Detail detail);
void show_enrolled(Terminal& to, const proto::Outcomes& result);
void show_withdrawn(const proto::Withdrawn& result);

void show_waiting(Terminal& to, const proto::Undone& result, Detail detail);
void show_undone(const proto::Undone& result, Detail detail);
void show_emptied(const proto::Undone& result);
/// With a verb, says that this was done to each; without, lists them.
void show_pins(const proto::Pins& result, std::string_view verb);

/// In the layout of `agents cleanup`.
void show_cleanup(Terminal& to, const proto::Outcomes& result, Candidates candidates, Detail detail);
void show_cleanup_settings(const proto::Policy& result);

void show_status(const proto::Status& status, Detail detail);
void show_event(const proto::Event& event);
void show_history(const proto::History& history, Detail detail);

void show_policy(const proto::Policy& result);
void show_why(const proto::Why& result, Detail detail);
void show_usage(const proto::Usage& result, Detail detail);
void show_scan(const proto::Usage& result, const proto::Selection& scanned, Detail detail);

// Parts that several of those share.

/// One target among many.
struct OverviewRow {
    proto::TargetRef target;
    std::uint64_t disk_bytes = 0;
    std::uint64_t reclaimable = 0;
    /// Its candidates by reason, of which those that are protected or block it are shown.
    std::vector<proto::ReasonCount> reasons;
    std::uint64_t failed = 0;
};
/// A row for each target as far as one screen goes, and the totals. `heading` is that of the second column.
void show_overview(Terminal& to, std::vector<OverviewRow> rows, const char* heading, Detail detail);

/// Whether these targets get an overview rather than a table each: those of one project do not.
template <class Body>
bool is_several(const proto::Targets<Body>& all) {
    return std::ranges::any_of(all.targets,
                               [&](const auto& target) { return target.ref.root != all.targets.front().ref.root; }) ||
           all.targets.size() > 2;
}

void show_reasons(Terminal& to, const std::vector<proto::ReasonCount>& reasons);
void show_settings(Terminal& to, const std::vector<proto::Setting>& settings, std::string_view root);
void show_warnings(Terminal& to, const std::vector<std::string>& warnings, std::string_view root, Detail detail);
/// "3 items (1.5 GiB) wait in the undo window until 2026-04-09 20:59", or empty.
std::string waiting_text(const proto::Waiting& waiting);

/// How many items of a list a summary shows.
constexpr std::size_t shortlist = 10;
inline bool is_shown(std::size_t position, Detail detail, std::size_t shown = shortlist) {
    return detail != Detail::summary || position < shown;
}
/// Says how many a summary left out, if any.
void show_remainder(Terminal& to, std::size_t total, Detail detail, std::size_t shown = shortlist);

} // namespace awagc::client
