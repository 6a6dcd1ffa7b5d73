#include "daemon/targets/cleveragents/sessions.hpp"

#include "base/json.hpp"
#include "base/text.hpp"
#include "daemon/os/stat.hpp"

namespace awagc::cleveragents {
namespace {

Claim claim_of(std::string_view linked_plans, const PlanBook& here, const std::shared_future<PlanBook>& elsewhere) {
    linked_plans = trim(linked_plans);
    if (linked_plans.empty() || linked_plans == "[]" || linked_plans == "null") return Claim::none;
    try {
        Claim strongest = Claim::none;
        for (const auto& id : parse_json(linked_plans).get<std::vector<std::string>>()) {
            const Claim claim = std::max(here.claim_of(id), elsewhere.get().claim_of(id));
            if (claim != Claim::finished) strongest = std::max(strongest, claim);
        }
        return strongest;
    } catch (const std::exception&) {
        return Claim::unknown;
    }
}

/// Copies the rows out first: until that is done, the runner cannot commit.
std::vector<Session> read_sessions(const os::Database& database) {
    std::vector<Session> sessions;
    if (!database.columns("session_messages").empty()) {
        std::ignore = database.prepare("SELECT session_id FROM session_messages");
    }
    for (auto rows = database.prepare(select_sessions); rows.step();) sessions.push_back(session_from(rows));
    return sessions;
}

/// Only a database that the user named may be a symlink.
bool may_open(const Layout& layout, const os::Stat& database) {
    return database.type != os::FileType::symlink || !is_default(layout.named_database);
}

bool stays_held(const os::Database& database, const os::Halt& halt) {
    for (const auto deadline = Stopwatch::now() + database_patience; database.has_writer();) {
        if (Stopwatch::now() > deadline) return true;
        halt.sleep(std::chrono::milliseconds(2));
    }
    return false;
}

std::vector<DoomedSession> plan_from(const std::string& path, const SessionTest& test, const os::Halt& halt,
                                     gc::Plan& plan) {
    const os::Database database(path, os::Database::Access::read, database_patience);
    if (database.columns("sessions").empty()) return {};
    std::vector<Session> sessions = read_sessions(database);
    PlanBook plans;
    plans.read(database);

    std::vector<DoomedSession> doomed;
    for (Session& session : sessions) {
        halt.check();
        const auto time = test.updated(session);
        const Reason reason = test.judge(session, time, plans);
        const char* message =
            reason == Reason::unreadable ? "its list of plans, or a database that may know them, cannot be read" : "";
        const gc::Index index = plan.add({.kind = Kind::session, .reason = reason, .key = gc::key_of(session.id)},
                                         {.id = session.id, .path = path, .message = message, .time = time});
        if (disposable(plan[index].reason)) doomed.push_back({index, session.row, std::move(session.id)});
    }
    if (!doomed.empty() && stays_held(database, halt))
        plan.block(Kind::database, Reason::database_busy, {.path = path});
    return doomed;
}

} // namespace

Session session_from(const os::Statement& row) {
    return {row.integer(0), std::string(row.text(1)), std::string(row.text(2)), std::string(row.text(3))};
}

std::optional<Time> SessionTest::updated(const Session& session) const {
    const auto written = parse_iso_time(trim(session.updated));
    if (!written) return std::nullopt;
    return written->has_offset ? written->time : written->time + zone;
}

Reason SessionTest::judge(const Session& session, std::optional<Time> time, const PlanBook& plans) const {
    const auto age = time ? std::optional(gc::age_at(wall_clock(), *time)) : std::nullopt;
    return judge_session(age, limit, age > limit ? claim_of(session.linked_plans, plans, elsewhere) : Claim::none);
}

void roll_back_if_cut_short(const Layout& layout) {
    try {
        const std::string path = layout.database();
        const auto stat = path.empty() || !os::peek(path + "-journal") ? std::nullopt : os::peek(path, os::Links::keep);
        if (!stat || !may_open(layout, *stat)) return;
        std::ignore = os::Database(path, os::Database::Access::write, {}).columns("sessions");
    } catch (const Failure&) { // NOLINT(bugprone-empty-catch): the plan says what is wrong
    }
}

std::vector<DoomedSession> plan_sessions(const Layout& layout, const SessionTest& test, const os::Halt& halt,
                                         gc::Plan& plan) {
    gc::Label label{.path = layout.data.value};
    Reason reason = Reason::database_corrupt;
    try {
        if (layout.database_is_remote) {
            label.message = "CLEVERAGENTS_DATABASE_URL does not name an SQLite file";
            plan.block(Kind::database, Reason::database_incompatible, label);
            return {};
        }
        label.path = layout.database();
        const auto stat = label.path.empty() ? std::nullopt : os::stat_path(label.path, os::Links::keep);
        if (!stat) return {};
        if (may_open(layout, *stat)) return plan_from(label.path, test, halt, plan);
        label.message = "a symlink, which is not followed";
        plan.add({.kind = Kind::session, .reason = Reason::unreadable}, label);
        return {};
    } catch (const os::SqlFailure& failure) {
        if (failure.busy()) reason = Reason::database_busy;
        if (failure.misfit()) reason = Reason::database_incompatible;
        label.message = failure.needs_rollback()
                            ? "a transaction was cut short; CleverAgents, or a sweep with --all --yes, rolls it back"
                            : failure.what();
    } catch (const Failure& failure) {
        label.message = failure.what();
    }
    plan.block(Kind::database, reason, label);
    return {};
}

} // namespace awagc::cleveragents
