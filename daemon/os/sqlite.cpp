#include "daemon/os/sqlite.hpp"

#include "base/text.hpp"
#include "daemon/os/stat.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

namespace awagc::os {
namespace {

[[noreturn]] void fail(sqlite3* database, std::string_view path = {}) {
    const char* known = sqlite3_db_filename(database, "main");
    throw SqlFailure(sqlite3_extended_errcode(database),
                     fmt::format("{}: {}", path.empty() && known != nullptr ? known : path, sqlite3_errmsg(database)));
}

/// Closing any other descriptor of the file would drop the locks of this process's other connections.
sqlite3_file* file_of(sqlite3* database) {
    sqlite3_file* file = nullptr;
    sqlite3_file_control(database, "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file));
    return file != nullptr && file->pMethods != nullptr ? file : nullptr;
}

bool uses_wal(sqlite3* database) {
    constexpr int write_version_at = 18;
    char version = 0;
    if (sqlite3_file* file = file_of(database)) file->pMethods->xRead(file, &version, 1, write_version_at);
    return version == 2;
}

std::string immutable_uri(std::string_view path) {
    std::string uri = "file:";
    for (const char byte : path) uri += byte == '/' ? "/" : fmt::format("%{:02x}", static_cast<unsigned char>(byte));
    return uri + "?immutable=1";
}

} // namespace

bool SqlFailure::busy() const {
    const int primary = code_ & 0xff;
    return primary == SQLITE_BUSY || primary == SQLITE_LOCKED || needs_rollback();
}

bool SqlFailure::needs_rollback() const { return code_ == SQLITE_READONLY_ROLLBACK; }

bool SqlFailure::misfit() const { return (code_ & 0xff) == SQLITE_ERROR; }

bool SqlFailure::damaged() const { return (code_ & 0xff) == SQLITE_CORRUPT || code_ == SQLITE_NOTADB; }

bool SqlFailure::disk_full() const { return code_ == SQLITE_FULL; }

bool SqlFailure::conflict() const { return (code_ & 0xff) == SQLITE_CONSTRAINT; }

std::string sql_name(std::string_view name) { return '"' + replaced(name, {{"\"", "\"\""}}) + '"'; }

Statement::Statement(sqlite3_stmt* raw) : raw_(raw, sqlite3_finalize) {}

bool Statement::step() {
    const int result = sqlite3_step(raw_.get());
    if (result != SQLITE_ROW && result != SQLITE_DONE) fail(sqlite3_db_handle(raw_.get()));
    return result == SQLITE_ROW;
}

void Statement::run() {
    while (step()) {
    }
}

void Statement::reset() { sqlite3_reset(raw_.get()); }

std::string_view Statement::text(int column) const {
    const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(raw_.get(), column));
    if (text == nullptr) return {};
    return {text, static_cast<std::size_t>(sqlite3_column_bytes(raw_.get(), column))};
}

std::int64_t Statement::integer(int column) const { return sqlite3_column_int64(raw_.get(), column); }

SqlValue Statement::value(int column) const {
    switch (sqlite3_column_type(raw_.get(), column)) {
    case SQLITE_INTEGER: return integer(column);
    case SQLITE_FLOAT: return sqlite3_column_double(raw_.get(), column);
    case SQLITE_TEXT: return std::string(text(column));
    case SQLITE_BLOB: {
        const auto* bytes = static_cast<const std::uint8_t*>(sqlite3_column_blob(raw_.get(), column));
        return std::vector(bytes, bytes + sqlite3_column_bytes(raw_.get(), column));
    }
    default: return {};
    }
}

SqlRow Statement::row(std::size_t count) const {
    SqlRow values;
    values.reserve(count);
    while (values.size() < count) values.push_back(value(static_cast<int>(values.size())));
    return values;
}

void Statement::bind(int& position, std::int64_t value) { sqlite3_bind_int64(raw_.get(), ++position, value); }

void Statement::bind(int& position, std::string_view value) {
    sqlite3_bind_text64(raw_.get(), ++position, value.empty() ? "" : value.data(), value.size(), SQLITE_TRANSIENT,
                        SQLITE_UTF8);
}

void Statement::bind(int& position, const std::vector<std::uint8_t>& value) {
    // A null pointer would bind NULL.
    const void* bytes = value.empty() ? static_cast<const void*>("") : value.data();
    sqlite3_bind_blob64(raw_.get(), ++position, bytes, value.size(), SQLITE_TRANSIENT);
}

void Statement::bind(int& position, const SqlRow& values) {
    const auto bind_one = [&]<class T>(const T& value) {
        if constexpr (std::is_same_v<T, std::monostate>) {
            sqlite3_bind_null(raw_.get(), ++position);
        } else if constexpr (std::is_same_v<T, double>) {
            sqlite3_bind_double(raw_.get(), ++position, value);
        } else {
            bind(position, value);
        }
    };
    for (const SqlValue& value : values) std::visit(bind_one, value);
}

Database::Database(const std::string& path, Access access, Duration patience) : raw_(nullptr, sqlite3_close_v2) {
    // Opening a FIFO would wait for ever.
    const std::string real = real_path(path);
    for (const char* ending : {"", "-journal", "-wal", "-shm"}) {
        if (const auto stat = stat_path(real + ending); stat && stat->type != FileType::regular) {
            throw SqlFailure(SQLITE_CANTOPEN, real + ending + " is not a regular file");
        }
    }
    const int writing = access == Access::create ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READWRITE;
    open(path, access == Access::read ? SQLITE_OPEN_READONLY : writing);
    // Even a reader makes the side files of a WAL database. Where there are none, nobody has it open.
    if (access == Access::read && uses_wal(raw_.get()) && !stat_path(real + "-wal")) {
        open(immutable_uri(path), SQLITE_OPEN_READONLY | SQLITE_OPEN_URI);
    }
    sqlite3_busy_timeout(raw_.get(), static_cast<int>(patience / std::chrono::milliseconds(1)));
}

void Database::open(const std::string& name, int flags) {
    sqlite3* raw = nullptr;
    const int result = sqlite3_open_v2(name.c_str(), &raw, flags | SQLITE_OPEN_NOMUTEX, nullptr);
    raw_.reset(raw);
    if (result != SQLITE_OK) fail(raw, name);
}

Statement Database::prepare(std::string_view sql) const {
    sqlite3_stmt* raw = nullptr;
    if (sqlite3_prepare_v2(raw_.get(), sql.data(), static_cast<int>(sql.size()), &raw, nullptr) != SQLITE_OK) {
        fail(raw_.get());
    }
    return Statement(raw);
}

void Database::execute(const std::string& sql) const {
    if (sqlite3_exec(raw_.get(), sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) fail(raw_.get());
}

std::int64_t Database::number(std::string_view sql) const {
    Statement query = prepare(sql);
    return query.step() ? query.integer(0) : 0;
}

std::set<std::string> Database::columns(std::string_view table) const {
    std::set<std::string> names;
    Statement query = prepare("SELECT name FROM pragma_table_info(?)");
    for (query.with(table); query.step();) names.insert(lower(query.text(0)));
    return names;
}

bool Database::has_writer() const {
    int reserved = 0;
    if (sqlite3_file* file = file_of(raw_.get())) file->pMethods->xCheckReservedLock(file, &reserved);
    return reserved != 0;
}

Transaction::~Transaction() {
    try {
        if (!committed_) database_.execute("ROLLBACK");
    } catch (const SqlFailure&) { // NOLINT(bugprone-empty-catch): the error that ended it has rolled it back
    }
}

void Transaction::commit() {
    database_.execute("COMMIT");
    committed_ = true;
}

} // namespace awagc::os
