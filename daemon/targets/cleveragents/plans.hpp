#pragma once

#include "daemon/os/sqlite.hpp"
#include "daemon/targets/cleveragents/layout.hpp"
#include "daemon/targets/cleveragents/policy.hpp"

#include <unordered_set>

namespace awagc::cleveragents {

/// The runner's own transactions take milliseconds, and a cancel should not have to wait longer than this.
constexpr std::chrono::milliseconds database_patience{700};

/// The part of a sandbox's name after `ca-sandbox-` or `ca-cow-sandbox-`. Nothing for any other name.
std::optional<std::string_view> sandbox_suffix(std::string_view name);

/// What some databases say of CleverAgents' own plans. Ids match in any letter case.
class PlanBook {
public:
    /// Reads the projects' databases, once each. One that cannot be read is noted as a `gap`, and so is the
    /// absence of any project but the first and the home folder's.
    static PlanBook of(const std::vector<Layout>& projects);
    /// Throws `SqlFailure`, also for a table of plans that lacks the columns we need.
    void read(const os::Database& database, Duration sandbox_limit = {});

    /// Why the book may be incomplete, or empty.
    [[nodiscard]] const std::string& gap() const { return gap_; }
    [[nodiscard]] Claim claim_of(std::string_view plan_id) const;
    [[nodiscard]] Claim claim_on(std::string_view sandbox_name) const;
    /// The longest limit of a project that has finished with the sandbox. Nothing if none has.
    [[nodiscard]] std::optional<Duration> owners_limit(std::string_view sandbox_name) const;

private:
    void read(const Layout& project);
    struct Plans {
        std::unordered_set<std::string> ids;
        /// Their lists of sandboxes, as stored, one after another.
        std::string sandbox_refs;
    };

    /// By their project's `sandbox_limit`.
    std::map<Duration, Plans, std::greater<>> finished_;
    Plans unfinished_;
    std::set<std::string> files_;
    std::string gap_;
};

} // namespace awagc::cleveragents
