#pragma once

#include "daemon/os/halt.hpp"
#include "daemon/os/sqlite.hpp"

#include <functional>
#include <list>
#include <map>
#include <unordered_map>

/// The tables of a database that can depend on a session, and how. Everything throws `SqlFailure`.
namespace awagc::cleveragents {

class ForeignKey;

struct Table {
    enum class Role : std::uint8_t { sessions, messages, plans, other };

    const os::Database& database;
    std::string name;
    Role role = Role::other;
    std::vector<std::string> columns;
    /// `rowid`, or the primary key of a table without one.
    std::vector<std::string> key;
    /// The columns that bear on a session: a message's times, or a plan's state.
    std::vector<std::string> telling;
    /// The keys that refer to this table.
    std::vector<ForeignKey*> referrers;

    /// "<before> table <after> WHERE key = ?", prepared once.
    os::Statement& on_row(const std::string& before, const std::string& after = "");

    std::map<std::pair<std::string, std::string>, os::Statement> statements;
};

/// Finds the rows that refer to a row. Where the database has no index for that, it keeps one of its own.
class ForeignKey {
public:
    enum class OnDelete : std::uint8_t { cascade, set_null, restrict };

    ForeignKey(Table& its_child, std::vector<std::string> its_columns, Table& its_parent, std::vector<std::string> to,
               OnDelete action)
        : child(its_child), columns(std::move(its_columns)), on_delete(action), parent_(its_parent),
          to_(std::move(to)) {}

    /// Must precede `each_referrer`.
    void prepare(const os::Halt& halt);
    /// Notes the rows that other connections have written.
    void catch_up();
    /// To be called after deleting, in the same transaction: SQLite gives out the highest rowids again.
    void note_deletions();
    /// `visit` gets a statement whose row is the child's key and then its telling columns.
    void each_referrer(const os::SqlRow& parent_key, const std::function<void(const os::Statement&)>& visit);

    Table& child;
    const std::vector<std::string> columns;
    OnDelete on_delete;

private:
    /// Reads some more of the child table, and returns whether there was any.
    bool scan_more(const std::function<void(std::size_t hash, std::int64_t row)>& note);

    Table& parent_;
    std::vector<std::string> to_;
    std::optional<os::Statement> find_;
    // Only where there is no index: each row's rowid, by the hash of its key's values.
    std::optional<os::Statement> scan_;
    std::vector<std::pair<std::size_t, std::int64_t>> first_scan_;
    std::unordered_multimap<std::size_t, std::int64_t> later_;
    std::int64_t scanned_ = INT64_MIN;
};

struct Schema {
    explicit Schema(const os::Database& database);

    /// Whether anything but a session's own row can keep it.
    [[nodiscard]] bool may_keep_sessions() const;

    std::map<std::string, Table> tables;
    /// Those that deleting a session can reach.
    std::list<ForeignKey> keys;
};

} // namespace awagc::cleveragents
