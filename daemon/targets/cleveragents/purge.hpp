#pragma once

#include "daemon/gc/ledger.hpp"
#include "daemon/targets/cleveragents/sessions.hpp"

namespace awagc::cleveragents {

/// Deletes sessions with their messages, in short transactions that test each one again. If a writer keeps
/// the database, those that are left are spared as `database-busy`. `held` is raised to the longest transaction.
void purge_sessions(const std::string& path, const std::vector<DoomedSession>& doomed, const SessionTest& test,
                    const gc::Job& job, gc::Ledger& ledger, Duration& held);

} // namespace awagc::cleveragents
