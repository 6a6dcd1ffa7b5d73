#pragma once

#include "daemon/os/zone.hpp"
#include "daemon/targets/cleveragents/plans.hpp"

#include <future>

namespace awagc::cleveragents {

/// A row of `sessions`, as stored.
struct Session {
    std::int64_t row = 0;
    std::string id;
    std::string updated;
    std::string linked_plans;
};

constexpr std::string_view select_sessions = "SELECT rowid, session_id, updated_at, linked_plan_ids_json FROM sessions";
Session session_from(const os::Statement& row);

/// The one test of a session, for the plan and again in the transaction that deletes it.
struct SessionTest {
    Duration limit{};
    Duration zone{};
    /// The plans in all the user's databases, read when a session first needs them.
    std::shared_future<PlanBook> elsewhere;

    /// A time without an offset is read as whichever of UTC and the user's zone makes it younger.
    [[nodiscard]] std::optional<Time> updated(const Session& session) const;
    [[nodiscard]] Reason judge(const Session& session, std::optional<Time> time, const PlanBook& plans) const;
};

struct DoomedSession {
    gc::Index index;
    std::int64_t row;
    std::string id;
};

/// After a kill during a commit, SQLite lets nobody read until a connection that may write has read once.
void roll_back_if_cut_short(const Layout& layout);

/// Adds the sessions to the plan, or what keeps the database from being read. Returns those that may go.
std::vector<DoomedSession> plan_sessions(const Layout& layout, const SessionTest& test, const os::Halt& halt,
                                         gc::Plan& plan);

} // namespace awagc::cleveragents
