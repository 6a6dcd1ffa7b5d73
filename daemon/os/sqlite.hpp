#pragma once

#include "base/failure.hpp"
#include "base/time.hpp"

#include <memory>
#include <set>
#include <span>
#include <variant>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

namespace awagc::os {

class SqlFailure : public Failure {
public:
    SqlFailure(int code, const std::string& message) : Failure(Exit::failed, message), code_(code) {}
    /// Another process holds the database, or died while it did and has yet to clean up.
    [[nodiscard]] bool busy() const;
    /// The second of those, met by a connection that may not write.
    [[nodiscard]] bool needs_rollback() const;
    /// The statement does not fit the schema.
    [[nodiscard]] bool misfit() const;
    /// The file is no database, or no longer a whole one.
    [[nodiscard]] bool damaged() const;
    [[nodiscard]] bool disk_full() const;
    /// A row would break one of the schema's constraints.
    [[nodiscard]] bool conflict() const;

private:
    int code_;
};

/// A column's value, of any of SQLite's five types.
using SqlValue = std::variant<std::monostate, std::int64_t, double, std::string, std::vector<std::uint8_t>>;
using SqlRow = std::vector<SqlValue>;

/// A table's or a column's name, quoted for a statement.
std::string sql_name(std::string_view name);

class Statement {
public:
    /// Starts the statement anew with these parameters.
    template <class... Values>
    Statement& with(const Values&... values) {
        reset();
        [[maybe_unused]] int position = 0;
        (bind(position, values), ...);
        return *this;
    }
    /// Moves to the next row. False after the last.
    bool step();
    /// Runs to the end, so that no lock outlasts the call.
    void run();
    void reset();

    /// A null reads as empty, or 0.
    [[nodiscard]] std::string_view text(int column) const;
    [[nodiscard]] std::int64_t integer(int column) const;
    [[nodiscard]] SqlValue value(int column) const;
    /// The first `count` columns.
    [[nodiscard]] SqlRow row(std::size_t count) const;

private:
    friend class Database;
    explicit Statement(sqlite3_stmt* raw);
    // Each moves `position` on to the last parameter that it has bound.
    void bind(int& position, std::int64_t value);
    void bind(int& position, std::string_view value);
    void bind(int& position, const std::vector<std::uint8_t>& value);
    void bind(int& position, const SqlRow& values);

    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> raw_;
};

/// One connection, for one thread at a time. Everything throws `SqlFailure`.
class Database {
public:
    enum class Access : std::uint8_t {
        read, ///< Creates and changes no file.
        write,
        create,
    };

    /// A lock is waited for up to `patience`.
    Database(const std::string& path, Access access, Duration patience);

    [[nodiscard]] Statement prepare(std::string_view sql) const;
    void execute(const std::string& sql) const;
    /// The first column of the first row, or 0.
    [[nodiscard]] std::int64_t number(std::string_view sql) const;
    /// In lower case. Empty if there is no such table.
    [[nodiscard]] std::set<std::string> columns(std::string_view table) const;
    /// Whether another connection has a write transaction open. Takes no lock.
    [[nodiscard]] bool has_writer() const;

private:
    void open(const std::string& name, int flags);

    std::unique_ptr<sqlite3, int (*)(sqlite3*)> raw_;
};

/// Holds the write lock, and rolls back unless it is committed.
class Transaction {
public:
    explicit Transaction(const Database& database) : database_(database) { database.execute("BEGIN IMMEDIATE"); }
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;
    ~Transaction();

    void commit();

private:
    const Database& database_;
    bool committed_ = false;
};

} // namespace awagc::os
