#include "daemon/service/state.hpp"

#include "daemon/os/stat.hpp"
#include "proto/json.hpp"

#include <fmt/core.h>

namespace awagc::service {
namespace {

using Access = os::Database::Access;

constexpr std::int64_t schema_version = 1;
constexpr std::string_view schema = R"(
    CREATE TABLE enrolment (key TEXT PRIMARY KEY, enrolment TEXT NOT NULL, standing TEXT NOT NULL);
    CREATE TABLE history (id INTEGER PRIMARY KEY, subject TEXT NOT NULL, bytes_before INTEGER NOT NULL,
                          sweep TEXT NOT NULL);
)";

constexpr std::int64_t history_sweep_limit = 1000;
constexpr std::int64_t history_byte_limit = 16 << 20;
constexpr std::chrono::seconds patience{2};

/// Runs `read`, and gives any failure the file's name and a way out.
template <class Read>
auto reading(const std::string& path, Read read) {
    try {
        return read();
    } catch (const std::exception& problem) {
        throw Failure(Exit::damaged, fmt::format("cannot use {}: {}. Moving it away forgets what is enrolled, and the "
                                                 "history",
                                                 path, problem.what()));
    }
}

} // namespace

State::State(std::string path, Storage storage) : path_(std::move(path)), storage_(storage) {
    if (!os::stat_path(path_)) return;
    reading(path_, [&] {
        os::Database database(path_, storage == Storage::stored ? Access::write : Access::read, patience);
        const std::int64_t version = database.number("PRAGMA user_version");
        if (version > schema_version) {
            throw Failure(Exit::damaged, fmt::format("its schema version is {}, so it needs a newer awagc", version));
        }
        if (version == schema_version) database_ = std::move(database);
    });
}

const os::Database& State::writable() {
    if (storage_ == Storage::ephemeral) throw Failure(Exit::usage, "--ephemeral stores nothing; run this without it");
    if (database_) return *database_;
    os::Database database(path_, Access::create, patience);
    database.execute(fmt::format("BEGIN; {} PRAGMA user_version = {}; COMMIT", schema, schema_version));
    return database_.emplace(std::move(database));
}

std::vector<Member> State::members() {
    const std::scoped_lock lock(mutex_);
    std::vector<Member> members;
    reading(path_, [&] {
        if (!database_) return;
        for (auto rows = database_->prepare("SELECT enrolment, standing FROM enrolment"); rows.step();) {
            members.push_back({Enrolment::from(parse_json(rows.text(0))), Standing::from(parse_json(rows.text(1)))});
        }
    });
    return members;
}

void State::put(const Member& member) {
    const std::scoped_lock lock(mutex_);
    auto replace = writable().prepare("REPLACE INTO enrolment VALUES (?, ?, ?)");
    replace.with(member.enrolment.address.key(), dump_json(member.enrolment.json()), dump_json(member.standing.json()))
        .run();
}

void State::erase(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    writable().prepare("DELETE FROM enrolment WHERE key = ?").with(key).run();
}

void State::record(const Address& address, const Json& sweep) {
    const std::scoped_lock lock(mutex_);
    const os::Database& database = writable();
    os::Transaction transaction(database);
    const std::int64_t written = database.number("SELECT bytes_before + length(sweep) FROM history ORDER BY id DESC");
    database.prepare("INSERT INTO history VALUES (NULL, ?, ?, ?)")
        .with(address.subject(), written, dump_json(sweep))
        .run();
    database
        .prepare("DELETE FROM history WHERE id < (SELECT id FROM history "
                 "WHERE id > last_insert_rowid() - ? AND bytes_before >= ? ORDER BY id)")
        .with(history_sweep_limit, written - history_byte_limit)
        .run();
    transaction.commit();
}

Json State::history(const std::string& subject, std::int64_t limit) {
    const std::scoped_lock lock(mutex_);
    Json sweeps = Json::array();
    if (!database_) return sweeps;
    auto rows = database_->prepare("SELECT sweep FROM history WHERE ?1 IN ('', subject) ORDER BY id DESC LIMIT ?2");
    for (rows.with(subject, limit); rows.step();) sweeps.push_back(parse_json(rows.text(0)));
    return sweeps;
}

} // namespace awagc::service
