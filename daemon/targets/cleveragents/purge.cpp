#include "daemon/targets/cleveragents/purge.hpp"

#include <span>
#include <unordered_map>

namespace awagc::cleveragents {
namespace {

using namespace std::chrono_literals;

/// What a transaction aims at, commit included. The runner stalls for as long as one lasts.
constexpr Duration transaction_time = 30ms;
/// SQLite has no queue, so a waiting writer gets in only if one of its retries falls between two transactions.
constexpr Duration transaction_gap = 8ms;

/// Deletes a session's messages. Upstream never switches its cascade on, and may have no index for it.
class Messages {
public:
    Messages(const os::Database& database, std::span<const DoomedSession> doomed, const os::Halt& halt) {
        if (database.columns("session_messages").empty()) return;
        const std::string of_session = "DELETE FROM session_messages "
                                       "WHERE session_id = (SELECT session_id FROM sessions WHERE rowid = ?1)";
        if (database.number("SELECT count(*) FROM pragma_index_list('session_messages') AS list, "
                            "pragma_index_info(list.name) AS part "
                            "WHERE part.seqno = 0 AND part.name = 'session_id' AND NOT list.partial") > 0) {
            delete_ = database.prepare(of_session);
            return;
        }
        delete_ = database.prepare(of_session + " AND rowid = ?2");
        scan_ = database.prepare("SELECT rowid, session_id FROM session_messages WHERE rowid > ? "
                                 "ORDER BY rowid LIMIT 50000");
        for (const DoomedSession& session : doomed) rows_[session.id];
        while (scan_more()) halt.sleep(1ms);
    }

    /// Notes the messages that were added since the last call.
    void catch_up() {
        while (scan_ && scan_more()) {
        }
    }

    void remove(const DoomedSession& session) {
        if (!delete_) return;
        if (!scan_) return delete_->with(session.row).run();
        for (const std::int64_t message : rows_[session.id]) delete_->with(session.row, message).run();
    }

private:
    bool scan_more() {
        if (!scan_) return false;
        const std::int64_t before = scanned_;
        for (scan_->with(scanned_); scan_->step();) {
            scanned_ = scan_->integer(0);
            if (const auto found = rows_.find(scan_->text(1)); found != rows_.end()) found->second.push_back(scanned_);
        }
        return scanned_ != before;
    }

    std::optional<os::Statement> delete_;
    /// Only where there is no index.
    std::optional<os::Statement> scan_;
    std::unordered_map<std::string_view, std::vector<std::int64_t>> rows_;
    std::int64_t scanned_ = INT64_MIN;
};

class Purge {
public:
    Purge(const std::string& path, std::span<const DoomedSession> doomed, const SessionTest& test, const os::Halt& halt)
        : database_(path, os::Database::Access::write, database_patience), test_(test),
          messages_(database_, doomed, halt),
          select_(database_.prepare(std::string(select_sessions) + " WHERE rowid = ?")),
          delete_(database_.prepare("DELETE FROM sessions WHERE rowid = ?")) {
        database_.execute("PRAGMA cache_size = -16000"); // a spill before the commit would shut readers out early
    }

    /// Runs one transaction over the first of `left`, and returns how many it dealt with.
    std::size_t run_once(std::span<const DoomedSession> left, gc::Ledger& ledger, Duration& longest) {
        std::vector<std::optional<Reason>> reasons;
        os::Transaction transaction(database_);
        const auto began = Stopwatch::now();
        catch_up();
        do {
            reasons.push_back(remove(left[reasons.size()]));
        } while (reasons.size() < left.size() && Stopwatch::now() - began < work_time_);
        transaction.commit();
        const Duration took = Stopwatch::now() - began;
        longest = std::max(longest, took);
        // The commit's share differs from disk to disk.
        work_time_ = std::clamp<Duration>(took > transaction_time ? work_time_ * 3 / 4 : work_time_ * 9 / 8, 2ms, 20ms);

        for (std::size_t at = 0; const std::optional<Reason>& reason : reasons) {
            const gc::Index index = left[at++].index;
            if (!reason) {
                ledger.vanished(index);
            } else if (disposable(*reason)) {
                ledger.deleted(index);
            } else {
                ledger.spared(index, {*reason, "it changed during the sweep"});
            }
        }
        return reasons.size();
    }

private:
    /// Reads what other connections have committed since the last transaction.
    void catch_up() {
        const std::int64_t version = database_.number("PRAGMA data_version");
        if (version_ == version) return;
        version_ = version;
        plans_ = {};
        plans_.read(database_);
        messages_.catch_up();
    }

    /// Returns the session's reason now, or nothing if it is gone.
    std::optional<Reason> remove(const DoomedSession& doomed) {
        const auto session = select_.with(doomed.row).step() ? std::optional(session_from(select_)) : std::nullopt;
        select_.reset();
        if (!session || session->id != doomed.id) return std::nullopt;
        const Reason reason = test_.judge(*session, test_.updated(*session), plans_);
        if (disposable(reason)) {
            messages_.remove(doomed);
            delete_.with(doomed.row).run();
        }
        return reason;
    }

    os::Database database_;
    const SessionTest& test_;
    Messages messages_;
    os::Statement select_;
    os::Statement delete_;
    PlanBook plans_;
    std::optional<std::int64_t> version_;
    Duration work_time_ = 4ms;
};

} // namespace

void purge_sessions(const std::string& path, const std::vector<DoomedSession>& doomed, const SessionTest& test,
                    const gc::Job& job, gc::Ledger& ledger, Duration& held) {
    std::span left(doomed);
    try {
        for (Purge purge(path, left, test, job.halt); !left.empty();) {
            job.halt.sleep(left.size() == doomed.size() ? 0ms : transaction_gap);
            job.listener.progressed("deleting sessions", doomed.size() - left.size(), doomed.size());
            left = left.subspan(purge.run_once(left, ledger, held));
        }
    } catch (const Failure& failure) {
        const auto* from_sqlite = dynamic_cast<const os::SqlFailure*>(&failure);
        const bool busy = from_sqlite != nullptr && from_sqlite->busy();
        for (const DoomedSession& session : left) {
            busy ? ledger.spared(session.index, {Reason::database_busy}) : ledger.failed(session.index, failure.what());
        }
    }
}

} // namespace awagc::cleveragents
