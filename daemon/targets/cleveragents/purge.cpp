#include "daemon/targets/cleveragents/purge.hpp"

#include "base/text.hpp"
#include "proto/locations.hpp"

#include <span>

namespace awagc::cleveragents {
namespace {

using namespace std::chrono_literals;
using Access = os::Database::Access;

/// What a transaction aims at, commit included. The runner stalls for as long as one lasts.
constexpr Duration transaction_time = 30ms;
/// SQLite has no queue, so a waiting writer gets in only if one of its retries falls between two transactions.
constexpr Duration transaction_gap = 8ms;

/// Rows cannot be renamed, so a batch has this database of copies. Each is committed before its session is deleted.
constexpr const char* copies_name = "sessions.sqlite";

os::Database open_copies(const gc::UndoBatch& batch) {
    os::Database copies(batch.folder().path_of(copies_name), Access::create, database_patience);
    copies.execute("CREATE TABLE IF NOT EXISTS session (id TEXT PRIMARY KEY, rows BLOB NOT NULL)");
    return copies;
}

bool has_row(os::Statement& query, const std::string& id) {
    const bool found = query.with(id).step();
    query.reset();
    return found;
}

bool is_disk_full(const Failure& failure) {
    const auto* from_sqlite = dynamic_cast<const os::SqlFailure*>(&failure);
    return from_sqlite != nullptr && from_sqlite->disk_full();
}

class Purge {
public:
    /// `batch` is null if nothing can be held.
    Purge(const std::string& path, SessionTest& test, const gc::UndoBatch* batch, const os::Halt& halt)
        : database_(path, Access::write, database_patience), test_(test), batch_(batch), schema_(database_),
          select_(database_.prepare(std::string(select_sessions) + " WHERE rowid = ?")) {
        // A spill before the commit would shut readers out early.
        database_.execute("PRAGMA cache_size = -16000; PRAGMA foreign_keys = OFF");
        for (ForeignKey& key : schema_.keys) key.prepare(halt);
    }

    /// Runs one transaction over the first of `left`, and returns how many it dealt with.
    std::size_t run_once(std::span<const DoomedSession> left, gc::Ledger& ledger, Duration& longest) {
        std::vector<std::optional<gc::Decision>> decisions;
        os::Transaction transaction(database_);
        const auto began = Stopwatch::now();
        catch_up();
        do {
            const DoomedSession& doomed = left[decisions.size()];
            decisions.push_back(remove(doomed, batch_ != nullptr && ledger.plan()[doomed.index].waits));
        } while (decisions.size() < left.size() && Stopwatch::now() - began < work_time_);
        for (ForeignKey& key : schema_.keys) key.note_deletions();
        store_copies();
        transaction.commit();
        const Duration took = Stopwatch::now() - began;
        longest = std::max(longest, took);
        // The commit's share differs from disk to disk.
        work_time_ = std::clamp<Duration>(took > transaction_time ? work_time_ * 3 / 4 : work_time_ * 9 / 8, 2ms, 20ms);

        for (std::size_t at = 0; const auto& decision : decisions) {
            const gc::Index index = left[at++].index;
            if (!decision) {
                ledger.vanished(index);
            } else if (!disposable(decision->reason)) {
                ledger.spared(index, {decision->reason, "it changed during the sweep"});
            } else {
                if (batch_ == nullptr && ledger.plan()[index].waits) ledger.could_not_hold(index, index + 1);
                ledger.deleted(index);
            }
        }
        return decisions.size();
    }

private:
    /// Reads what other connections have committed since the last transaction.
    void catch_up() {
        const std::int64_t version = database_.number("PRAGMA data_version");
        if (std::exchange(version_, version) == version) return;
        plans_ = {};
        plans_are_known_ = plans_.read(database_);
        for (ForeignKey& key : schema_.keys) key.catch_up();
    }

    /// Returns the decision on the session now, or nothing if it is gone.
    std::optional<gc::Decision> remove(const DoomedSession& doomed, bool is_held) {
        const auto session = select_.with(doomed.row).step() ? std::optional(session_from(select_)) : std::nullopt;
        select_.reset();
        if (!session || session->id != doomed.id) return std::nullopt;
        Cascade cascade;
        const auto follow = [&] { return &(cascade = Cascade::from(schema_, doomed.row)); };
        gc::Decision decision = test_.judge(*session, plans_, plans_are_known_, follow).decision;
        if (!disposable(decision.reason)) return decision;
        if (is_held) unstored_.emplace_back(doomed.id, cascade.copy());
        cascade.remove();
        return decision;
    }

    void store_copies() {
        try {
            if (unstored_.empty()) return;
            if (!copies_) copies_ = open_copies(*batch_);
            os::Transaction transaction(*copies_);
            auto insert = copies_->prepare("REPLACE INTO session VALUES (?, ?)");
            for (const auto& [id, rows] : std::exchange(unstored_, {})) insert.with(id, rows).run();
            transaction.commit();
        } catch (const Failure& failure) {
            if (!is_disk_full(failure)) throw;
            unstored_.clear();
            batch_ = nullptr;
        }
    }

    os::Database database_;
    SessionTest& test_;
    const gc::UndoBatch* batch_;
    Schema schema_;
    os::Statement select_;
    Plans plans_;
    bool plans_are_known_ = false;
    std::optional<std::int64_t> version_;
    Duration work_time_ = 4ms;
    std::optional<os::Database> copies_;
    std::vector<std::pair<std::string, std::vector<std::uint8_t>>> unstored_;
};

} // namespace

void purge_sessions(const Layout& layout, const std::vector<DoomedSession>& doomed, SessionTest& test,
                    const gc::Job& job, gc::Ledger& ledger, Duration& held) {
    std::span left(doomed);
    const std::string path = layout.database();
    try {
        make_private_folder(layout.data.value); // a database that a variable names can be there without it
        auto data = os::Dir::open(layout.data.value);
        if (!data) throw SystemFailure(ENOENT, "open", layout.data.value);
        gc::WayOut way_out(std::move(*data), gc::WayOut::Trash::beside);
        std::vector<gc::Index> indices;
        std::ranges::transform(doomed, std::back_inserter(indices), &DoomedSession::index);
        way_out.record(job, ledger.plan(), indices, [&](gc::Index index, gc::WaitingItem& item) {
            item.slot = copies_name;
            item.needs = std::ranges::lower_bound(doomed, index, {}, &DoomedSession::index)->needs;
        });
        for (Purge purge(path, test, way_out.batch(), job.halt); !left.empty();) {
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
    if (left.size() == doomed.size()) return;
    ledger.warn("deleting sessions makes the database no smaller; while CleverAgents is not running, `sqlite3 " +
                shell_quoted(path) + " VACUUM` shrinks it");
}

std::set<std::string> put_sessions_back(const Layout& layout, gc::Undoing& undoing) {
    std::optional<os::Database> copies;
    std::optional<os::Database> database;
    std::set<std::string> refused;
    for (const gc::WaitingItem& item : undoing.items) {
        if (item.path) continue;
        const std::string id = item.id.value_or("");
        refused.insert(id);
        undoing.put_back(item, [&] {
            for (const std::string& needed : item.needs) {
                if (refused.contains(needed))
                    throw Failure(Exit::failed, "it needs the session " + needed + ", which cannot come back");
            }
            if (!copies) copies = open_copies(undoing.batch);
            if (!database) database.emplace(layout.database(), Access::write, database_patience);
            auto find = copies->prepare("SELECT rows FROM session WHERE id = ?");
            const os::SqlValue copy = find.with(id).step() ? find.value(0) : os::SqlValue();
            const auto* bytes = std::get_if<std::vector<std::uint8_t>>(&copy);
            if (bytes == nullptr) throw Failure(Exit::failed, "its copy has gone");

            os::Transaction transaction(*database);
            auto present = database->prepare("SELECT 1 FROM sessions WHERE session_id = ?");
            if (has_row(present, id)) throw Failure(Exit::failed, "the database has a session with this id again");
            Cascade::restore(*database, *bytes);
            transaction.commit();
            refused.erase(id);
        });
    }
    return refused;
}

void settle_sessions(const Layout& layout, const gc::UndoBatch& batch, const std::set<std::string>& refused) {
    if (!batch.folder().stat(copies_name)) return;
    roll_back_if_cut_short(layout);
    const os::Database copies = open_copies(batch);
    const std::string path = layout.database();
    const auto database =
        os::stat_path(path) ? std::optional(os::Database(path, Access::read, database_patience)) : std::nullopt;
    auto copied = copies.prepare("SELECT 1 FROM session WHERE id = ?");
    std::set<std::string, std::less<>> present;
    if (database && !database->columns("sessions").empty()) {
        for (auto rows = database->prepare("SELECT session_id FROM sessions"); rows.step();)
            present.emplace(rows.text(0));
    }
    batch.keep_copies([&](const gc::WaitingItem& item) {
        const std::string id = item.id.value_or("");
        // One that was refused because its id is in use again still waits.
        return has_row(copied, id) && (!present.contains(id) || refused.contains(id));
    });
}

} // namespace awagc::cleveragents
