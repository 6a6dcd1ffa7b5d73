#include "daemon/targets/cleveragents/plans.hpp"

#include "base/text.hpp"
#include "daemon/os/stat.hpp"

#include <algorithm>
#include <fmt/format.h>

namespace awagc::cleveragents {
namespace {

/// The list of states may be incomplete, so it is the finished ones that are named.
bool is_finished(std::string_view state) {
    const std::string name = lower(trim(state));
    return name == "applied" || name == "cancelled" || name == "errored" || name == "constrained";
}

/// An SQL expression for all the columns that are named like `sandbox_refs`.
std::string refs_expression(const std::set<std::string>& columns) {
    std::string expression = "''";
    for (const std::string& column : columns) {
        if (column.find("sandbox_ref") == std::string::npos || column.find('"') != std::string::npos) continue;
        expression += fmt::format(R"( || ifnull("{}", '') || '"')", column);
    }
    return expression;
}

} // namespace

std::optional<std::string_view> sandbox_suffix(std::string_view name) {
    for (const std::string_view prefix : {"ca-sandbox-", "ca-cow-sandbox-"}) {
        if (name.starts_with(prefix)) return name.substr(prefix.size());
    }
    return std::nullopt;
}

PlanBook PlanBook::of(const std::vector<Layout>& projects) {
    PlanBook book;
    for (const Layout& project : projects) {
        book.read(project);
        // An enrolled project on a disk that is not mounted may well have plans.
        const bool expected = &project != &projects.front() && project.root != project.home;
        if (expected && !os::peek(project.data.value)) book.gap_ = project.data.value + " cannot be found";
    }
    return book;
}

void PlanBook::read(const os::Database& database, Duration sandbox_limit) {
    for (const char* table : {"v3_plans", "plans"}) {
        const auto columns = database.columns(table);
        if (columns.empty()) continue;
        const char* state = columns.contains("processing_state") ? "processing_state" : "state";
        auto rows =
            database.prepare(fmt::format("SELECT plan_id, {}, {} FROM {}", state, refs_expression(columns), table));
        while (rows.step()) {
            Plans& plans = is_finished(rows.text(1)) ? finished_[sandbox_limit] : unfinished_;
            plans.ids.insert(lower(rows.text(0)));
            plans.sandbox_refs += rows.text(2);
        }
        // A table called `plans` beside this one may be something older, which says nothing of sandboxes.
        if (!database.columns("plans").contains("plan_id")) return;
    }
}

void PlanBook::read(const Layout& project) {
    if (project.database_is_remote) gap_ = "the database of " + project.root + " is not an SQLite file";
    for (const std::string& path : project.possible_databases()) {
        try {
            if (!files_.insert(path).second || !os::stat_path(path, os::Links::keep)) continue;
            read(os::Database(path, os::Database::Access::read, database_patience), project.sandbox_limit);
        } catch (const Failure& failure) {
            gap_ = failure.what();
        }
    }
}

Claim PlanBook::claim_of(std::string_view plan_id) const {
    const std::string id = lower(plan_id);
    if (unfinished_.ids.contains(id)) return Claim::unfinished;
    for (const auto& [limit, plans] : finished_) {
        if (plans.ids.contains(id)) return Claim::finished;
    }
    return gap_.empty() ? Claim::none : Claim::unknown;
}

std::optional<Duration> PlanBook::owners_limit(std::string_view sandbox_name) const {
    const std::string suffix = lower(sandbox_suffix(sandbox_name).value_or(""));
    for (const auto& [limit, plans] : finished_) {
        if (plans.ids.contains(suffix.substr(0, suffix.rfind('-')))) return limit;
        if (plans.sandbox_refs.find(fmt::format("/{}\"", sandbox_name)) != std::string::npos) return limit;
    }
    return std::nullopt;
}

Claim PlanBook::claim_on(std::string_view sandbox_name) const {
    // An id may hold hyphens, so any reading of the name protects; only the plain one counts as finished.
    const std::string suffix = lower(sandbox_suffix(sandbox_name).value_or(""));
    for (std::size_t end = suffix.size(); end != std::string::npos && end > 0; end = suffix.rfind('-', end - 1)) {
        if (unfinished_.ids.contains(suffix.substr(0, end))) return Claim::unfinished;
    }
    if (unfinished_.sandbox_refs.find(sandbox_name) != std::string::npos) return Claim::unfinished;
    if (owners_limit(sandbox_name)) return Claim::finished;
    return gap_.empty() ? Claim::none : Claim::unknown;
}

} // namespace awagc::cleveragents
