#pragma once

#include "daemon/os/sqlite.hpp"
#include "daemon/targets/agents/layout.hpp"
#include "daemon/targets/agents/policy.hpp"

#include <unordered_set>

namespace awagc::agents {

/// The runner's own transactions take milliseconds, and a cancel should not have to wait longer than this.
constexpr std::chrono::milliseconds database_patience{700};

/// The part of a sandbox's name after `ca-sandbox-` or `ca-cow-sandbox-`. Nothing for any other name.
std::optional<std::string_view> sandbox_suffix(std::string_view name);

/// What some databases say of CleverAgents' own plans. Ids match in any letter case.
class PlanBook {
public:
    /// Throws `SqlFailure`, also for a table of plans that lacks the columns we need.
    void read(const os::Database& database);
    /// Reads a project's databases, once each. One that cannot be read is noted as a `gap`.
    void read(const Layout& project);
    void note_gap(std::string why) { gap_ = std::move(why); }

    /// Why the book may be incomplete, or empty.
    [[nodiscard]] const std::string& gap() const { return gap_; }
    [[nodiscard]] bool is_unfinished(std::string_view plan_id) const;
    [[nodiscard]] Claim claim_on(std::string_view sandbox_name) const;

private:
    struct Plans {
        std::unordered_set<std::string> ids;
        /// Their lists of sandboxes, as stored, one after another.
        std::string sandbox_refs;
    };

    Plans finished_;
    Plans unfinished_;
    std::set<std::string> files_;
    std::string gap_;
};

} // namespace awagc::agents
