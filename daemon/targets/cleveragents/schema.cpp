#include "daemon/targets/cleveragents/schema.hpp"

#include "base/text.hpp"
#include "daemon/targets/cleveragents/plans.hpp"

#include <fmt/ranges.h>

namespace awagc::cleveragents {
namespace {

using Names = std::vector<std::string>;
using OnDelete = ForeignKey::OnDelete;

constexpr std::size_t scan_step = 50'000; // about 10 ms, for which the runner cannot commit

Names names_from(const os::Database& database, std::string_view sql, const std::string& table) {
    Names names;
    auto rows = database.prepare(sql);
    for (rows.with(table); rows.step();) names.push_back(lower(rows.text(0)));
    return names;
}

Names primary_key_of(const os::Database& database, const std::string& table) {
    return names_from(database, "SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk", table);
}

/// Each name put into `pattern`, with `separator` between them. `rowid` must not be quoted.
std::string listed(const Names& names, std::string_view pattern, std::string_view separator) {
    std::string text;
    for (const std::string& name : names) {
        text.append(text.empty() ? "" : separator)
            .append(replaced(pattern, {{"{}", name == "rowid" ? name : os::sql_name(name)}}));
    }
    return text;
}

Table read_table(const os::Database& database, const std::string& name, bool has_rowid) {
    Table table{database, name};
    table.columns = names_from(database, "SELECT name FROM pragma_table_info(?)", name);
    table.key = has_rowid ? Names{"rowid"} : primary_key_of(database, name);
    if (std::string state; is_table_of_plans(database, name, state)) {
        table.role = Table::Role::plans;
        table.telling = {state};
    } else if (name == "session_messages") {
        table.role = Table::Role::messages;
        const auto is_time = [](const std::string& column) {
            return column.ends_with("_at") || column.ends_with("timestamp") || column == "time" || column == "created";
        };
        std::ranges::copy_if(table.columns, std::back_inserter(table.telling), is_time);
    } else if (name == "sessions") {
        table.role = Table::Role::sessions;
    }
    return table;
}

struct Declared {
    std::string child;
    std::string parent;
    Names from;
    Names to;
    OnDelete on_delete = OnDelete::restrict;
};

std::vector<Declared> declared_keys(const os::Database& database, const std::map<std::string, Table>& tables) {
    std::vector<Declared> all;
    auto parts = database.prepare(R"(SELECT seq, "table", "from", "to", on_delete, column."notnull"
        FROM pragma_foreign_key_list(?1) LEFT JOIN pragma_table_info(?1) AS column ON column.name = "from" COLLATE NOCASE
        ORDER BY id, seq)");
    for (const auto& [name, table] : tables) {
        for (parts.with(name); parts.step();) {
            if (parts.integer(0) == 0) {
                const std::string_view action = parts.text(4);
                all.push_back({name,
                               lower(parts.text(1)),
                               {},
                               {},
                               action == "CASCADE"    ? OnDelete::cascade
                               : action == "SET NULL" ? OnDelete::set_null
                                                      : OnDelete::restrict});
            }
            Declared& key = all.back();
            key.from.push_back(lower(parts.text(2)));
            if (!parts.text(3).empty()) key.to.push_back(lower(parts.text(3)));
            if (key.on_delete == OnDelete::set_null && parts.integer(5) != 0) key.on_delete = OnDelete::restrict;
        }
    }
    // A session's messages go with it, whether or not that is declared.
    std::erase_if(all, [](const Declared& key) {
        return key.child == "session_messages" && key.parent == "sessions" && key.from == Names{"session_id"};
    });
    if (tables.contains("session_messages"))
        all.push_back({"session_messages", "sessions", {"session_id"}, {"session_id"}, OnDelete::cascade});
    return all;
}

} // namespace

os::Statement& Table::on_row(const std::string& before, const std::string& after) {
    const auto known = statements.find({before, after});
    if (known != statements.end()) return known->second;
    const std::string sql =
        fmt::format("{} {} {} WHERE {}", before, os::sql_name(name), after, listed(key, "{} = ?", " AND "));
    return statements.emplace(std::pair(before, after), database.prepare(sql)).first->second;
}

void ForeignKey::prepare(const os::Halt& halt) {
    const os::Database& database = child.database;
    Names wanted = child.key;
    wanted.append_range(child.telling);
    std::string sql = fmt::format("SELECT {} FROM {} AS parent CROSS JOIN {} AS child WHERE {}",
                                  listed(wanted, "child.{}", ", "), os::sql_name(parent_.name),
                                  os::sql_name(child.name), listed(parent_.key, "parent.{} = ?", " AND "));
    for (std::size_t part = 0; part < columns.size(); ++part) {
        sql += fmt::format(" AND parent.{} = child.{}", os::sql_name(to_.at(part)), os::sql_name(columns[part]));
    }
    const Names indexed =
        names_from(database,
                   "SELECT part.name FROM pragma_index_list(?) AS list, pragma_index_info(list.name) AS part "
                   "WHERE part.seqno = 0 AND NOT list.partial",
                   child.name);
    const bool scans = child.key == Names{"rowid"} && !std::ranges::contains(indexed, columns.front());
    find_ = database.prepare(scans ? sql + " AND child.rowid = ?" : sql);
    if (!scans) return;
    scan_ = database.prepare(fmt::format("SELECT rowid, lower({}) FROM {} WHERE rowid > ? ORDER BY rowid LIMIT {}",
                                         listed(columns, "{}", " || '/' || "), os::sql_name(child.name), scan_step));
    while (scan_more([this](std::size_t hash, std::int64_t row) { first_scan_.emplace_back(hash, row); }))
        halt.sleep(std::chrono::milliseconds(1));
    std::ranges::sort(first_scan_);
}

bool ForeignKey::scan_more(const std::function<void(std::size_t, std::int64_t)>& note) {
    if (!scan_) return false;
    std::size_t count = 0;
    for (scan_->with(scanned_); scan_->step(); ++count)
        note(std::hash<std::string_view>()(scan_->text(1)), scanned_ = scan_->integer(0));
    return count == scan_step;
}

void ForeignKey::catch_up() {
    // A table that one step reads is read anew, which also finds rows that were changed to refer to a session.
    if (first_scan_.size() + later_.size() < scan_step) {
        first_scan_.clear();
        later_.clear();
        scanned_ = INT64_MIN;
    }
    while (scan_more([this](std::size_t hash, std::int64_t row) { later_.emplace(hash, row); })) {
    }
}

void ForeignKey::note_deletions() {
    if (scan_)
        scanned_ = std::min(scanned_, child.database.number("SELECT max(rowid) FROM " + os::sql_name(child.name)));
}

void ForeignKey::each_referrer(const os::SqlRow& parent_key, const std::function<void(const os::Statement&)>& visit) {
    if (!find_) return;
    if (!scan_) {
        for (find_->with(parent_key); find_->step();) visit(*find_);
        return;
    }
    os::Statement& values = parent_.on_row(fmt::format("SELECT lower({}) FROM", listed(to_, "{}", " || '/' || ")));
    const std::size_t hash = values.with(parent_key).step() ? std::hash<std::string_view>()(values.text(0)) : 0;
    values.reset();
    const auto check = [&](const auto& entry) {
        for (find_->with(parent_key, entry.second); find_->step();) visit(*find_);
    };
    std::ranges::for_each(std::ranges::equal_range(first_scan_, hash, {}, &std::pair<std::size_t, std::int64_t>::first),
                          check);
    const auto [first, end] = later_.equal_range(hash);
    std::for_each(first, end, check);
}

Schema::Schema(const os::Database& database) {
    for (auto rows =
             database.prepare("SELECT name, wr FROM pragma_table_list WHERE schema = 'main' AND type = 'table'");
         rows.step();) {
        const std::string name = lower(rows.text(0));
        tables.emplace(name, read_table(database, name, rows.integer(1) == 0));
    }
    const auto declared = declared_keys(database, tables);
    Names reached{"sessions"};
    for (std::size_t next = 0; next < reached.size() && tables.contains(reached[next]); ++next) {
        Table& parent = tables.at(reached[next]);
        for (const Declared& key : declared) {
            const Names to =
                key.parent == parent.name && key.to.empty() ? primary_key_of(database, parent.name) : key.to;
            if (key.parent != parent.name || to.size() != key.from.size()) continue;
            parent.referrers.push_back(&keys.emplace_back(tables.at(key.child), key.from, parent, to, key.on_delete));
            if (key.on_delete == OnDelete::cascade && !std::ranges::contains(reached, key.child))
                reached.push_back(key.child);
        }
    }
}

bool Schema::may_keep_sessions() const {
    return std::ranges::any_of(keys, [](const ForeignKey& key) {
        return key.on_delete == OnDelete::restrict || !key.child.telling.empty() ||
               key.child.role == Table::Role::sessions;
    });
}

} // namespace awagc::cleveragents
