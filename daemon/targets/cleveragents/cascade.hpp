#pragma once

#include "daemon/targets/cleveragents/schema.hpp"

/// Follows a database's foreign keys from a session. CleverAgents never switches them on and may have no index for
/// them, so SQLite would either ignore them or scan a whole table for each session. Everything throws `SqlFailure`.
namespace awagc::cleveragents {

/// What deleting one session involves.
struct Cascade {
    struct Row {
        Table* table;
        os::SqlRow key;
        /// For a row that stays: the key whose columns are set to null.
        const ForeignKey* detached = nullptr;
    };

    /// The schema's keys must be prepared.
    static Cascade from(Schema& schema, std::int64_t session);

    void remove() const;
    /// The rows, as bytes from which `restore` makes them again.
    [[nodiscard]] std::vector<std::uint8_t> copy() const;
    /// Overwrites nothing: it throws if a row's place has been taken.
    static void restore(const os::Database& database, const std::vector<std::uint8_t>& copy);

    /// The session first, and each row after the one that it refers to.
    std::vector<Row> rows;
    /// A table with a row that stays, and needs one of those.
    std::optional<std::string> needed_by;
    /// The rowids of other sessions that need it, and so must go first.
    std::vector<std::int64_t> sessions;
    /// The values in its messages' time columns.
    os::SqlRow message_times;
};

} // namespace awagc::cleveragents
