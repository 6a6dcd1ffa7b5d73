#include "daemon/targets/cleveragents/cascade.hpp"

#include "base/json.hpp"
#include "daemon/targets/cleveragents/plans.hpp"

#include <fmt/ranges.h>
#include <ranges>

namespace awagc::cleveragents {
namespace {

using OnDelete = ForeignKey::OnDelete;
using Names = std::vector<std::string>;

std::string quoted_list(const Names& names, std::string_view after_each, std::string_view separator) {
    std::string text;
    for (const std::string& name : names)
        text.append(text.empty() ? "" : separator)
            .append(name == "rowid" ? name : os::sql_name(name))
            .append(after_each);
    return text;
}

/// A copy is CBOR, which keeps each of SQLite's types apart: a list of groups of rows, each with its `table`, the
/// number of its `key` columns, its `columns` and its `rows`. The rows of a `detached` group stayed.
Json to_cbor_value(const os::SqlValue& value) {
    const auto convert = []<class T>(const T& held) -> Json {
        if constexpr (std::is_same_v<T, std::monostate>)
            return nullptr;
        else if constexpr (std::is_same_v<T, std::vector<std::uint8_t>>)
            return Json::binary(held);
        else
            return held;
    };
    return std::visit(convert, value);
}

os::SqlValue from_cbor_value(const Json& value) {
    if (value.is_number_integer()) return value.get<std::int64_t>();
    if (value.is_number()) return value.get<double>();
    if (value.is_string()) return value.get<std::string>();
    if (value.is_binary()) return std::vector<std::uint8_t>(value.get_binary());
    return {};
}

void insert(const os::Database& database, const std::string& table, const Names& columns, const os::SqlRow& row) {
    const std::string marks = fmt::format("{}", fmt::join(std::vector(columns.size(), '?'), ", "));
    database
        .prepare(fmt::format("INSERT OR ABORT INTO {} ({}) VALUES ({})", os::sql_name(table),
                             quoted_list(columns, "", ", "), marks))
        .with(row)
        .run();
}

/// The columns that only number a table's rows: its rowid, and an integer key to which no foreign key refers.
Names numbering_of(const os::Database& database, const std::string& table) {
    Names names{"rowid"};
    auto query = database.prepare(R"(
        SELECT name FROM pragma_table_info(?1) WHERE pk = 1 AND type = 'INTEGER' COLLATE NOCASE
        AND NOT EXISTS (SELECT 1 FROM pragma_table_info(?1) WHERE pk > 1)
        AND NOT EXISTS (SELECT 1 FROM sqlite_master AS other, pragma_foreign_key_list(other.name) AS key
                        WHERE other.type = 'table' AND key."table" = ?1 COLLATE NOCASE))");
    if (query.with(table).step() && table != "sessions") names.emplace_back(query.text(0));
    return names;
}

/// SQLite gives out the highest numbers again. From the first that is taken, rows get new ones, which keeps their
/// order.
void insert_all(const os::Database& database, const std::string& table, const Names& columns,
                std::vector<os::SqlRow> rows) {
    std::ranges::sort(rows);
    auto next = rows.begin();
    try {
        for (; next != rows.end(); ++next) insert(database, table, columns, *next);
    } catch (const os::SqlFailure& failure) {
        if (!failure.conflict() || columns.front() != "rowid") throw;
        const Names numbering = numbering_of(database, table);
        for (; next != rows.end(); ++next) {
            for (std::size_t column = 0; column < columns.size(); ++column) {
                if (std::ranges::contains(numbering, columns[column])) (*next)[column] = {};
            }
            insert(database, table, {columns.begin() + 1, columns.end()}, {next->begin() + 1, next->end()});
        }
    }
}

void attach(const os::Database& database, const std::string& table, const Names& columns, std::ptrdiff_t key_size,
            const os::SqlRow& row) {
    const Names key(columns.begin(), columns.begin() + key_size);
    const Names nulled(columns.begin() + key_size, columns.end());
    database
        .prepare(fmt::format("UPDATE OR ABORT {} SET {} WHERE {} AND {}", table, quoted_list(nulled, " = ?", ", "),
                             quoted_list(key, " = ?", " AND "), quoted_list(nulled, " IS NULL", " AND ")))
        .with(os::SqlRow(row.begin() + key_size, row.end()), os::SqlRow(row.begin(), row.begin() + key_size))
        .run();
}

/// A session and an unfinished plan are judged for themselves, whatever a key says.
bool has_own_life(const Table& table, const os::Statement& row) {
    if (table.role != Table::Role::plans) return table.role == Table::Role::sessions;
    return plan_state_named(row.text(static_cast<int>(table.key.size()))) == PlanState::unfinished;
}

} // namespace

Cascade Cascade::from(Schema& schema, std::int64_t session) {
    Cascade cascade{.rows = {{&schema.tables.at("sessions"), {session}}}};
    std::set<std::pair<Table*, os::SqlRow>> going{{cascade.rows.front().table, {session}}};
    std::vector<std::pair<const ForeignKey*, Row>> staying;
    for (std::size_t next = 0; next < cascade.rows.size(); ++next) {
        const Row parent = cascade.rows[next];
        for (ForeignKey* key : parent.table->referrers) {
            Table& table = key->child;
            key->each_referrer(parent.key, [&](const os::Statement& found) {
                const int first_telling = static_cast<int>(table.key.size());
                Row row{&table, found.row(table.key.size())};
                if (key->on_delete != OnDelete::cascade || has_own_life(table, found))
                    return static_cast<void>(staying.emplace_back(key, std::move(row)));
                if (!going.emplace(&table, row.key).second) return;
                cascade.rows.push_back(std::move(row));
                for (int column = 0; table.role == Table::Role::messages && column < std::ssize(table.telling);
                     ++column) {
                    cascade.message_times.push_back(found.value(first_telling + column));
                }
            });
        }
    }
    for (auto& [key, row] : staying) {
        if (going.contains({row.table, row.key})) continue;
        if (key->on_delete == OnDelete::set_null) {
            cascade.rows.push_back({row.table, std::move(row.key), key});
        } else if (row.table->role == Table::Role::sessions) {
            cascade.sessions.push_back(std::get<std::int64_t>(row.key.front()));
        } else {
            cascade.needed_by = row.table->name;
        }
    }
    return cascade;
}

void Cascade::remove() const {
    for (const Row& row : std::views::reverse(rows)) {
        os::Statement& statement =
            row.detached != nullptr
                ? row.table->on_row("UPDATE", "SET " + quoted_list(row.detached->columns, " = NULL", ", "))
                : row.table->on_row("DELETE FROM");
        statement.with(row.key).run();
    }
}

std::vector<std::uint8_t> Cascade::copy() const {
    Json groups = Json::array();
    const Row* last = nullptr;
    Names columns;
    os::Statement* select = nullptr;
    for (const Row& row : rows) {
        Table& table = *row.table;
        if (last == nullptr || last->table != row.table || last->detached != row.detached) {
            columns = row.detached != nullptr || table.key.front() == "rowid" ? table.key : Names();
            const Names& rest = row.detached != nullptr ? row.detached->columns : table.columns;
            columns.append_range(rest);
            select = &table.on_row("SELECT " + quoted_list(columns, "", ", ") + " FROM");
            groups.push_back({{"table", table.name},
                              {"detached", row.detached != nullptr},
                              {"key", table.key.size()},
                              {"columns", columns},
                              {"rows", Json::array()}});
        }
        last = &row;
        for (select->with(row.key); select->step();) {
            Json& values = groups.back().at("rows").emplace_back(Json::array());
            for (const os::SqlValue& value : select->row(columns.size())) values.push_back(to_cbor_value(value));
        }
    }
    return Json::to_cbor(groups);
}

void Cascade::restore(const os::Database& database, const std::vector<std::uint8_t>& copy) {
    try {
        for (const Json& group : Json::from_cbor(copy)) {
            const std::string table = group.at("table");
            const Names columns = group.at("columns");
            const std::ptrdiff_t key_size = group.at("key");
            std::vector<os::SqlRow> rows;
            for (const Json& values : group.at("rows")) {
                os::SqlRow& row = rows.emplace_back();
                for (const Json& value : values) row.push_back(from_cbor_value(value));
                if (row.size() != columns.size() || key_size < 1 || key_size > std::ssize(row))
                    throw Failure(Exit::damaged, "its copy is damaged");
                if (group.at("detached") == true) attach(database, os::sql_name(table), columns, key_size, row);
            }
            if (group.at("detached") != true) insert_all(database, table, columns, std::move(rows));
        }
    } catch (const Json::exception&) {
        throw Failure(Exit::damaged, "its copy is damaged");
    }
}

} // namespace awagc::cleveragents
