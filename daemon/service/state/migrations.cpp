#include "daemon/service/state/migrations.hpp"

#include <array>

namespace awagc::service {
namespace {

/// The one at position N takes version N to N + 1. A released one never changes, and tests/e2e has a fixture that
/// each release wrote.
constexpr auto migrations = std::to_array<const char*>({
    R"(
    CREATE TABLE enrolment (key TEXT PRIMARY KEY, enrolment TEXT NOT NULL, standing TEXT NOT NULL);
    CREATE TABLE history (id INTEGER PRIMARY KEY, subject TEXT NOT NULL, bytes_before INTEGER NOT NULL,
                          sweep TEXT NOT NULL);
    )",
    // Version 1 looked a target's own schedule up in its recorded environment whenever it was asked.
    R"(
    ALTER TABLE enrolment RENAME COLUMN standing TO status;
    UPDATE enrolment SET status = json_set(status, '$.own_schedule', (
        SELECT lower(trim(value)) FROM json_each(enrolment.enrolment, '$.options.env')
        WHERE key GLOB '*_SCHEDULE' AND lower(trim(value)) IN ('auto', 'manual')))
    WHERE key GLOB 'agents:*' AND json_valid(status) AND json_valid(enrolment);
    CREATE TABLE followed (folder TEXT PRIMARY KEY, followed TEXT NOT NULL);
    )",
});

} // namespace

std::int64_t schema_version() { return migrations.size(); }

void migrate(const os::Database& database) {
    if (database.number("PRAGMA user_version") == schema_version()) return;
    os::Transaction transaction(database);
    for (std::int64_t version = database.number("PRAGMA user_version"); version < schema_version(); ++version) {
        database.execute(migrations.at(static_cast<std::size_t>(version)));
    }
    database.execute("PRAGMA user_version = " + std::to_string(schema_version()));
    transaction.commit();
}

} // namespace awagc::service
