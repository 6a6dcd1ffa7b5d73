#pragma once

#include "daemon/gc/undoing.hpp"
#include "daemon/gc/way_out.hpp"
#include "daemon/targets/cleveragents/sessions.hpp"

namespace awagc::cleveragents {

/// Deletes sessions with the rows that depend on them, in short transactions that test each one again. If a writer
/// keeps the database, those that are left are spared as `database-busy`. `held` is raised to the longest transaction.
void purge_sessions(const Layout& layout, const std::vector<DoomedSession>& doomed, SessionTest& test,
                    const gc::Job& job, gc::Ledger& ledger, Duration& held);

/// Puts back those of the items that are sessions, each in one transaction. Returns the ids of those that it refused.
std::set<std::string> put_sessions_back(const Layout& layout, gc::Undoing& undoing);
/// Drops from a batch the copies of sessions that are in the database, because they never left it or have come back.
void settle_sessions(const Layout& layout, const gc::UndoBatch& batch, const std::set<std::string>& refused);

} // namespace awagc::cleveragents
