#include "daemon/service/state/database.hpp"

#include "base/codec.hpp"
#include "base/text.hpp"
#include "daemon/os/random.hpp"
#include "daemon/service/state/migrations.hpp"

#include <spdlog/spdlog.h>

namespace awagc::service {
namespace {

using Access = os::Database::Access;

constexpr std::int64_t history_sweep_limit = 1000;
constexpr std::int64_t history_byte_limit = 16 << 20;
constexpr std::chrono::seconds patience{2};

void store(const os::Database& database, const EnrolledTarget& target) {
    database.prepare("REPLACE INTO enrolment VALUES (?, ?, ?)")
        .with(target.enrolment.id.key(), dump_json(encode(target.enrolment)), dump_json(encode(target.status)))
        .run();
}

void store(const os::Database& database, const Followed& followed) {
    database.prepare("REPLACE INTO followed VALUES (?, ?)").with(followed.folder, dump_json(encode(followed))).run();
}

/// As opposed to a disk that fails or is full, or a lock. A row that cannot be decoded is a usage `Failure`.
bool is_damage(const Failure& failure) {
    const auto* from_sqlite = dynamic_cast<const os::SqlFailure*>(&failure);
    return from_sqlite != nullptr ? from_sqlite->damaged() || from_sqlite->misfit() : failure.exit() == Exit::usage;
}

template <class T>
std::vector<T> values_of(const std::map<std::string, T>& table) {
    std::vector<T> values;
    values.reserve(table.size());
    for (const auto& [key, value] : table) values.push_back(value);
    return values;
}

} // namespace

StateDatabase::StateDatabase(std::string path, Storage storage) : path_(std::move(path)), storage_(storage) {
    try {
        load();
    } catch (const Failure& failure) {
        database_.reset();
        if (storage == Storage::ephemeral) {
            warnings_.push_back(fmt::format("what is enrolled is not applied: {}", failure.what()));
        } else if (is_damage(failure)) {
            has_lost_records_ = true;
            set_aside(failure.what());
        } else {
            throw Failure(Exit::damaged, fmt::format("cannot use {}: {}", path_, failure.what()));
        }
    }
}

void StateDatabase::load() {
    if (!os::stat_path(path_)) return;
    const auto& database =
        database_.emplace(path_, storage_ == Storage::stored ? Access::write : Access::read, patience);
    const std::int64_t version = database.number("PRAGMA user_version");
    // A private daemon writes nothing, so it makes what it can of a later release's records.
    if (version > schema_version() && storage_ == Storage::stored) {
        throw Failure(Exit::damaged, fmt::format("its schema version is {}, so it needs a newer awagc", version));
    }
    if (version == 0) return database_.reset();
    // Each version has begun these rows alike, so they can be read where the file cannot be migrated, as on a full
    // disk.
    std::optional<Failure> bad_row;
    for (auto rows = database.prepare("SELECT * FROM enrolment"); rows.step();) {
        try {
            enrolled_[std::string(rows.text(0))] = {decode<Enrolment>(parse_json(rows.text(1)), Strictness::lenient),
                                                    decode<TargetStatus>(parse_json(rows.text(2)))};
        } catch (const Failure& failure) {
            enrolled_.erase(std::string(rows.text(0)));
            bad_row = failure;
        }
    }
    if (version == schema_version()) {
        for (auto rows = database.prepare("SELECT * FROM followed"); rows.step();) {
            followed_.emplace(rows.text(0), decode<Followed>(parse_json(rows.text(1))));
        }
    }
    if (bad_row) throw Failure(*bad_row);
    stamp_ = os::peek(path_).value_or(os::Stat()).stamp();
    if (version == schema_version() || storage_ == Storage::ephemeral) return;
    try {
        migrate(database);
        load();
    } catch (const os::SqlFailure& failure) {
        if (is_damage(failure)) throw; // else the next write tries again
    }
}

void StateDatabase::set_aside(const std::string& problem) {
    database_.reset();
    const std::string aside = path_ + ".damaged-" + os::random_token();
    for (const char* ending : {"-journal", ""}) {
        if (::rename((path_ + ending).c_str(), (aside + ending).c_str()) != 0 && errno != ENOENT) {
            throw SystemFailure(errno, "set aside", path_ + ending);
        }
    }
    const std::string warning = fmt::format(
        "the state database was damaged ({}), and is set aside as {}. The history starts anew. Check `awagc-client "
        "status`, and `add` again what is missing",
        problem, aside);
    spdlog::error("{}", inert(warning));
    const std::scoped_lock lock(warnings_mutex_);
    warnings_.push_back(warning);
}

const os::Database& StateDatabase::open_for_writing() {
    if (storage_ == Storage::ephemeral) throw Failure(Exit::usage, "--ephemeral stores nothing; run this without it");
    if (const auto now = os::stat_path(path_); database_ && now && now->stamp() == stamp_) {
        migrate(*database_);
        return *database_;
    }
    database_.reset();
    os::Database database(path_, Access::create, patience);
    migrate(database);
    os::Transaction transaction(database);
    for (const auto& [key, target] : enrolled_) store(database, target);
    for (const auto& [folder, followed] : followed_) store(database, followed);
    transaction.commit();
    return database_.emplace(std::move(database));
}

void StateDatabase::write(const std::function<void(const os::Database&)>& change) {
    try {
        change(open_for_writing());
    } catch (const os::SqlFailure& failure) {
        if (!is_damage(failure)) throw;
        set_aside(failure.what());
        change(open_for_writing());
    }
    stamp_ = os::peek(path_).value_or(os::Stat()).stamp();
}

std::vector<std::string> StateDatabase::warnings() const {
    const std::scoped_lock lock(warnings_mutex_);
    return warnings_;
}

void StateDatabase::keep() {
    const std::scoped_lock lock(mutex_);
    if (storage_ == Storage::ephemeral || (enrolled_.empty() && followed_.empty())) return;
    if (const auto now = os::peek(path_); !now || now->stamp() != stamp_) write([](const os::Database&) {});
}

std::vector<EnrolledTarget> StateDatabase::enrolled() {
    const std::scoped_lock lock(mutex_);
    return values_of(enrolled_);
}

void StateDatabase::put(const EnrolledTarget& target) {
    const std::scoped_lock lock(mutex_);
    write([&](const os::Database& database) { store(database, target); });
    enrolled_.insert_or_assign(target.enrolment.id.key(), target);
}

void StateDatabase::erase(const TargetId& target) {
    const std::scoped_lock lock(mutex_);
    write([&](const auto& database) {
        database.prepare("DELETE FROM enrolment WHERE key = ?").with(target.key()).run();
    });
    enrolled_.erase(target.key());
}

std::vector<Followed> StateDatabase::followed() {
    const std::scoped_lock lock(mutex_);
    return values_of(followed_);
}

void StateDatabase::put(const Followed& followed) {
    const std::scoped_lock lock(mutex_);
    write([&](const os::Database& database) { store(database, followed); });
    followed_.insert_or_assign(followed.folder, followed);
}

void StateDatabase::unfollow(const std::string& folder) {
    const std::scoped_lock lock(mutex_);
    write([&](const auto& database) { database.prepare("DELETE FROM followed WHERE folder = ?").with(folder).run(); });
    followed_.erase(folder);
}

void StateDatabase::record(const SweepRecord& sweep) {
    const std::scoped_lock lock(mutex_);
    write([&](const os::Database& database) {
        os::Transaction transaction(database);
        const std::int64_t written =
            database.number("SELECT bytes_before + length(sweep) FROM history ORDER BY id DESC");
        database.prepare("INSERT INTO history VALUES (NULL, ?, ?, ?)")
            .with(sweep.target.subject(), written, dump_json(encode(sweep)))
            .run();
        database
            .prepare("DELETE FROM history WHERE id < (SELECT id FROM history "
                     "WHERE id > last_insert_rowid() - ? AND bytes_before >= ? ORDER BY id)")
            .with(history_sweep_limit, written - history_byte_limit)
            .run();
        transaction.commit();
    });
}

void StateDatabase::record_freed(const std::string& sweep_id, const TargetId& target,
                                 const SweepRecord::FreedEarly& freed) {
    const std::scoped_lock lock(mutex_);
    write([&](const os::Database& database) {
        database
            .prepare("UPDATE history SET sweep = json_set(sweep, '$.freed_early', json(?)) WHERE subject = ? "
                     "AND json_extract(sweep, '$.id') = ? AND json_extract(sweep, '$.type') = ?")
            .with(dump_json(encode(freed)), target.subject(), sweep_id, target.type)
            .run();
    });
}

void StateDatabase::each_sweep(const std::vector<std::string>& subjects,
                               const std::function<bool(SweepRecord)>& visit) {
    const std::scoped_lock lock(mutex_);
    if (!database_) return;
    const auto read = [&](const os::Database& database) {
        for (auto rows = database.prepare("SELECT subject, sweep FROM history ORDER BY id DESC"); rows.step();) {
            if (!subjects.empty() && !std::ranges::contains(subjects, rows.text(0))) continue;
            if (!visit(decode<SweepRecord>(parse_json(rows.text(1))))) return;
        }
    };
    storage_ == Storage::ephemeral ? read(*database_) : write(read); // which mends the file first, if need be
}

} // namespace awagc::service
