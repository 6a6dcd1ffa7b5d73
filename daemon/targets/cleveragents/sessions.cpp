#include "daemon/targets/cleveragents/sessions.hpp"

#include "base/json.hpp"
#include "base/text.hpp"
#include "daemon/os/stat.hpp"
#include "daemon/os/zone.hpp"

namespace awagc::cleveragents {
namespace {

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
    return database.type != os::FileType::symlink || layout.named_database.has_value();
}

bool stays_held(const os::Database& database, const os::Halt& halt) {
    for (const auto deadline = Stopwatch::now() + database_patience; database.has_writer();) {
        if (Stopwatch::now() > deadline) return true;
        halt.sleep(std::chrono::milliseconds(2));
    }
    return false;
}

/// A session on its way into the plan.
struct Judged {
    Session session;
    SessionTest::Result result;
    /// The rowids of the sessions that refer to it.
    std::vector<std::int64_t> referrers;
};

std::vector<Judged> judge_all(const os::Database& database, SessionTest& test, const os::Halt& halt) {
    constexpr std::chrono::milliseconds longest_read{20}; // the runner cannot commit during one
    std::vector<Judged> all;
    for (Session& session : read_sessions(database)) all.push_back({std::move(session)});
    Plans plans;
    const bool plans_are_known = plans.read(database);
    Schema schema(database);
    const bool may_keep = schema.may_keep_sessions();

    std::optional<Stopwatch::time_point> read_began;
    Cascade cascade;
    for (Judged& each : all) {
        halt.check();
        each.result = test.judge(each.session, plans, plans_are_known, [&]() -> const Cascade* {
            if (!may_keep) return nullptr;
            if (!read_began) {
                for (ForeignKey& key : schema.keys) key.prepare(halt);
            }
            if (!read_began || Stopwatch::now() - *read_began > longest_read) {
                database.execute(read_began ? "COMMIT; BEGIN" : "BEGIN");
                read_began = Stopwatch::now();
            }
            cascade = Cascade::from(schema, each.session.row);
            each.referrers = std::exchange(cascade.sessions, {});
            return &cascade;
        });
    }
    if (read_began) database.execute("COMMIT");
    return all;
}

/// Puts each session after those that refer to it. Those in a circle of references come last, and never get to go.
void order_by_references(std::vector<Judged>& all) {
    std::unordered_map<std::int64_t, std::vector<std::size_t>> referred_to;
    std::vector<std::size_t> referrers_left(all.size());
    std::vector<std::size_t> order;
    for (std::size_t position = 0; position < all.size(); ++position) {
        for (const std::int64_t row : all[position].referrers) referred_to[row].push_back(position);
        referrers_left[position] = all[position].referrers.size();
        if (referrers_left[position] == 0) order.push_back(position);
    }
    if (referred_to.empty()) return;
    for (std::size_t next = 0; next < order.size(); ++next) {
        for (const std::size_t position : referred_to[all[order[next]].session.row]) {
            if (--referrers_left[position] == 0) order.push_back(position);
        }
    }
    for (std::size_t position = 0; position < all.size(); ++position) {
        if (referrers_left[position] > 0) order.push_back(position);
    }
    std::vector<Judged> ordered;
    ordered.reserve(all.size());
    for (const std::size_t position : order) ordered.push_back(std::move(all[position]));
    all = std::move(ordered);
}

std::vector<DoomedSession> plan_from(const std::string& path, SessionTest& test, const os::Halt& halt, gc::Plan& plan) {
    const os::Database database(path, os::Database::Access::read, database_patience);
    if (database.columns("sessions").empty()) return {};
    std::vector<Judged> all = judge_all(database, test, halt);
    order_by_references(all);

    std::vector<DoomedSession> doomed;
    std::unordered_map<std::int64_t, std::size_t> doomed_by_row;
    for (auto& [session, result, referrers] : all) {
        gc::Decision& decision = result.decision;
        if (disposable(decision.reason) &&
            !std::ranges::all_of(referrers, [&](std::int64_t row) { return doomed_by_row.contains(row); })) {
            decision = judge_session({.age = Duration::max(), .needed_by = "sessions"}, {});
        }
        const gc::Index index =
            plan.add({.kind = Kind::session, .reason = decision.reason, .key = gc::key_of(session.id)},
                     {.id = session.id,
                      .path = path,
                      .message = decision.message,
                      .remedy = decision.remedy,
                      .time = result.time});
        if (!disposable(plan[index].reason)) continue;
        for (const std::int64_t row : referrers) doomed[doomed_by_row.at(row)].needs.push_back(session.id);
        doomed_by_row.emplace(session.row, doomed.size());
        doomed.push_back({index, session.row, std::move(session.id)});
    }
    if (!doomed.empty() && stays_held(database, halt))
        plan.block(Kind::database, Reason::database_busy, {.path = path});
    return doomed;
}

} // namespace

Session session_from(const os::Statement& row) {
    return {row.integer(0), std::string(row.text(1)), std::string(row.text(2)), std::string(row.text(3))};
}

/// A time without an offset is read as whichever of UTC and the user's zone makes it younger.
std::optional<Time> SessionTest::time_in(std::string_view text, Time now) {
    const auto written = parse_iso_time(trim(text));
    if (!written) return std::nullopt;
    const Duration age = gc::age_at(now, written->time);
    if (written->has_offset || age <= limit_ || age - limit_ > os::furthest_behind_utc) return written->time;
    if (!behind_utc_) behind_utc_ = os::behind_utc(tz_);
    return written->time + *behind_utc_;
}

std::optional<Time> SessionTest::time_in(const os::SqlValue& value, Time now) {
    if (const auto* text = std::get_if<std::string>(&value)) {
        // There can be millions, and most are told from their first ten characters.
        const bool is_old = text->size() > 10 && text->starts_with("20") && (*text)[4] == '-' && *text < long_ago_;
        return is_old || text->empty() ? Time::min() : time_in(std::string_view(*text), now);
    }
    if (std::holds_alternative<std::monostate>(value)) return Time::min();
    const auto* whole = std::get_if<std::int64_t>(&value);
    const auto* real = std::get_if<double>(&value);
    // A number is taken for seconds since 1970, or for the fraction of them that puts it after 2001.
    constexpr double earliest = 1e9;
    double seconds = whole != nullptr ? static_cast<double>(*whole) : real != nullptr ? *real : 0;
    for (int fractions = 3; fractions > 0 && seconds >= 1000 * earliest; --fractions) seconds /= 1000;
    return seconds >= earliest && seconds < 1000 * earliest
               ? std::optional(time_from_epoch(static_cast<std::int64_t>(seconds)))
               : std::nullopt;
}

void SessionTest::note_plans(const Session& session, const Plans& plans, bool plans_are_known, SessionFacts& facts) {
    const std::string_view linked = trim(session.linked_plans);
    if (linked.empty() || linked == "[]" || linked == "null") return;
    std::vector<std::string> ids;
    try {
        ids = parse_json(linked).get<std::vector<std::string>>();
    } catch (const std::exception&) {
        facts.may_have_unknown_plan = true;
    }
    for (const std::string& id : ids) {
        const Projects& elsewhere = owners_.projects();
        const auto state = std::max(plans.state_of_plan(id), elsewhere.state_of_plan(id));
        facts.has_unfinished_plan |= state == PlanState::unfinished;
        facts.may_have_unknown_plan |= !state && (!plans_are_known || elsewhere.has_gap());
    }
}

SessionTest::Result SessionTest::judge(const Session& session, const Plans& plans, bool plans_are_known,
                                       const std::function<const Cascade*()>& cascade) {
    const Time now = wall_clock();
    if (long_ago_.empty())
        long_ago_ = format_rfc3339(now - std::min(limit_, now.time_since_epoch()) - std::chrono::days(2)).substr(0, 10);
    auto time = time_in(std::string_view(session.updated), now);
    SessionFacts facts;
    if (time && gc::age_at(now, *time) > limit_) {
        note_plans(session, plans, plans_are_known, facts);
        if (const Cascade* rows = cascade()) {
            for (const os::SqlValue& value : rows->message_times) {
                const auto written = time ? time_in(value, now) : std::nullopt;
                time = written ? std::max(time, written) : std::nullopt;
            }
            facts.needed_by = rows->sessions.empty() ? rows->needed_by : "sessions";
        }
    }
    if (time) facts.age = gc::age_at(now, *time);
    return {judge_session(facts, limit_), time};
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

std::vector<DoomedSession> plan_sessions(const Layout& layout, SessionTest& test, const os::Halt& halt,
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
