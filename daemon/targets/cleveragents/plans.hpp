#pragma once

#include "daemon/os/sqlite.hpp"
#include "daemon/targets/cleveragents/policy.hpp"

#include <unordered_map>

namespace awagc::cleveragents {

/// The runner's own transactions take milliseconds, and a cancel should not have to wait longer than this.
constexpr std::chrono::milliseconds database_patience{700};

/// The part of a sandbox's name after `ca-sandbox-` or `ca-cow-sandbox-`. Nothing for any other name.
std::optional<std::string_view> sandbox_suffix(std::string_view name);
/// The id of a sandbox's plan, going by its name.
std::string plan_id_in(std::string_view sandbox_name);

PlanState plan_state_named(std::string_view state);
/// Whether a table is one of plans. `state` gets the name of its column of states.
bool is_table_of_plans(const os::Database& database, std::string_view table, std::string& state);

/// CleverAgents' own plans, as a project's databases have them. Ids are in lower case.
struct Plans {
    std::unordered_map<std::string, PlanState> by_id;
    /// By the names in each plan's own list of sandboxes.
    std::unordered_map<std::string, PlanState> by_sandbox;

    /// Adds a database's. Returns false if it has tables, but none of plans that we know. Throws `SqlFailure`.
    bool read(const os::Database& database);
    [[nodiscard]] std::optional<PlanState> state_of_plan(std::string_view id) const;
    [[nodiscard]] std::optional<PlanState> state_of_sandbox(std::string_view name) const;
};

/// Every reading of a sandbox's name as a plan's id, which may itself hold hyphens.
std::vector<std::string> possible_plan_ids(std::string_view sandbox_name);

} // namespace awagc::cleveragents
