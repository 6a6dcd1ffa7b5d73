#pragma once

#include "daemon/targets/awa/lease.hpp"
#include "daemon/targets/awa/planner.hpp"
#include "daemon/targets/awa/trash.hpp"

namespace awagc::awa {

/// What a plan was made from.
struct Basis {
    const os::Dir& store;
    Observation& seen;
    Positions positions;
};

/// Moves the garbage into the trash: records, then (once that is durable) blobs, then temps. It stops when the
/// lease says that a writer is waiting.
void execute(const Lease& lease, const Basis& basis, Trash& trash, const gc::Job& job, gc::Ledger& ledger);

} // namespace awagc::awa
