#pragma once

#include "daemon/targets/cleveragents/cascade.hpp"
#include "daemon/targets/cleveragents/owners.hpp"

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
class SessionTest {
public:
    /// `tz` is the user's TZ variable.
    SessionTest(Duration limit, std::optional<std::string> tz, Owners& owners)
        : limit_(limit), tz_(std::move(tz)), owners_(owners) {}

    struct Result {
        gc::Decision decision;
        std::optional<Time> time;
    };
    /// `cascade` is called only for a session that its own row does not keep, and may give null if it can keep none.
    Result judge(const Session& session, const Plans& plans, bool plans_are_known,
                 const std::function<const Cascade*()>& cascade);

private:
    /// Nothing if it is no time. `Time::min()` may stand for one that is long before the limit.
    std::optional<Time> time_in(const os::SqlValue& value, Time now);
    std::optional<Time> time_in(std::string_view text, Time now);
    void note_plans(const Session& session, const Plans& plans, bool plans_are_known, SessionFacts& facts);

    Duration limit_;
    std::optional<std::string> tz_;
    std::optional<Duration> behind_utc_;
    /// A date, as text, that is before the limit in every zone.
    std::string long_ago_;
    Owners& owners_;
};

struct DoomedSession {
    gc::Index index;
    std::int64_t row;
    std::string id;
    /// The ids of doomed sessions that it refers to.
    OneOrMore needs;
};

/// After a kill during a commit, SQLite lets nobody read until a connection that may write has read once.
void roll_back_if_cut_short(const Layout& layout);

/// Adds the sessions to the plan, or what keeps the database from being read. Returns those that may go, each before
/// any that it refers to.
std::vector<DoomedSession> plan_sessions(const Layout& layout, SessionTest& test, const os::Halt& halt, gc::Plan& plan);

} // namespace awagc::cleveragents
