#pragma once

#include "daemon/gc/ledger.hpp"
#include "daemon/targets/agents/sessions.hpp"

namespace awagc::agents {

struct Purged {
    /// The longest transaction.
    Duration held{};
    /// A writer kept the database, and the sessions that were left have been spared.
    bool busy = false;
};

/// Deletes sessions with their messages, in short transactions that test each one again.
void purge_sessions(const std::string& path, const std::vector<DoomedSession>& doomed, const SessionTest& test,
                    const gc::Job& job, gc::Ledger& ledger, Purged& result);

} // namespace awagc::agents
