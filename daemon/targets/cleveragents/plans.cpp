#include "daemon/targets/cleveragents/plans.hpp"

#include "base/text.hpp"

#include <fmt/format.h>

namespace awagc::cleveragents {
namespace {

/// An SQL expression for all the columns that are named like `sandbox_refs`.
std::string refs_expression(const std::set<std::string>& columns) {
    std::string expression = "''";
    for (const std::string& column : columns) {
        if (column.contains("sandbox_ref"))
            expression += fmt::format(R"( || ifnull({}, '') || '"')", os::sql_name(column));
    }
    return expression;
}

void note(std::unordered_map<std::string, PlanState>& states, std::string key, PlanState state) {
    PlanState& known = states.try_emplace(std::move(key), state).first->second;
    known = std::max(known, state);
}

std::optional<PlanState> state_in(const std::unordered_map<std::string, PlanState>& states, const std::string& key) {
    const auto found = states.find(key);
    return found == states.end() ? std::nullopt : std::optional(found->second);
}

} // namespace

std::optional<std::string_view> sandbox_suffix(std::string_view name) {
    for (const std::string_view prefix : {"ca-sandbox-", "ca-cow-sandbox-"}) {
        if (name.starts_with(prefix)) return name.substr(prefix.size());
    }
    return std::nullopt;
}

std::string plan_id_in(std::string_view sandbox_name) {
    const std::string_view suffix = sandbox_suffix(sandbox_name).value_or("");
    return std::string(suffix.substr(0, suffix.rfind('-')));
}

std::vector<std::string> possible_plan_ids(std::string_view sandbox_name) {
    const std::string suffix = lower(sandbox_suffix(sandbox_name).value_or(""));
    std::vector<std::string> ids;
    for (std::size_t end = suffix.size(); end != std::string::npos && end > 0; end = suffix.rfind('-', end - 1)) {
        ids.push_back(suffix.substr(0, end));
    }
    return ids;
}

/// The list of states may be incomplete, so it is the others that are named.
PlanState plan_state_named(std::string_view state) {
    const std::string name = lower(trim(state));
    if (name == "applied" || name == "cancelled") return PlanState::finished;
    return name == "errored" || name == "constrained" ? PlanState::resumable : PlanState::unfinished;
}

bool is_table_of_plans(const os::Database& database, std::string_view table, std::string& state) {
    if (table != "v3_plans" && table != "plans") return false;
    const auto columns = database.columns(table);
    state = columns.contains("processing_state") ? "processing_state" : "state";
    // A table called `plans` without that id is something older, which says nothing of sandboxes.
    return table == "plans" ? columns.contains("plan_id") : !columns.empty();
}

bool Plans::read(const os::Database& database) {
    bool is_known = false;
    for (const char* table : {"v3_plans", "plans"}) {
        std::string state_column;
        if (!is_table_of_plans(database, table, state_column)) continue;
        is_known = true;
        auto rows = database.prepare(fmt::format("SELECT plan_id, {}, {} FROM {}", state_column,
                                                 refs_expression(database.columns(table)), table));
        while (rows.step()) {
            const PlanState state = plan_state_named(rows.text(1));
            note(by_id, lower(rows.text(0)), state);
            // The list's format is not known, so each name is read up to every character that could end it.
            const std::string_view refs = rows.text(2);
            for (std::size_t at = 0; (at = refs.find("ca-", at)) != std::string_view::npos; ++at) {
                for (const char* ends : {"\"/", "\"/\\', ;]\n", "\"/\\', ;:|)]}>=*?#@&+.`\t\r\n"})
                    note(by_sandbox, std::string(refs.substr(at, refs.find_first_of(ends, at) - at)), state);
            }
        }
    }
    return is_known || database.number("SELECT count(*) FROM sqlite_master WHERE type = 'table'") == 0;
}

std::optional<PlanState> Plans::state_of_plan(std::string_view id) const { return state_in(by_id, lower(id)); }

std::optional<PlanState> Plans::state_of_sandbox(std::string_view name) const {
    // Any reading of the name protects; only the plain one lets it go.
    for (const std::string& id : possible_plan_ids(name)) {
        if (state_in(by_id, id) == PlanState::unfinished) return PlanState::unfinished;
    }
    return std::max(state_of_plan(plan_id_in(name)), state_in(by_sandbox, std::string(name)));
}

} // namespace awagc::cleveragents
