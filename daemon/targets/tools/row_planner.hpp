#pragma once

#include "daemon/targets/tools/settings.hpp"
#include "daemon/targets/tree/target.hpp"

namespace awagc::tools {

/// A row with the user's folders and settings filled in.
struct ActiveRow {
    Row row;
    /// Its position among the tool's rows.
    std::uint8_t number = 0;
    std::vector<std::string> folders;
    std::vector<std::string> witnesses;
    /// Nothing if it is off.
    gc::Sourced<std::optional<Duration>> idle_time;
};

enum class Worktrees : std::uint8_t { only_sized, collected };

/// Adds the entries of each row that is not off. What two rows find, the first one has.
void plan_rows(const std::vector<ActiveRow>& rows, Worktrees worktrees, tree::Planning& planning);

} // namespace awagc::tools
