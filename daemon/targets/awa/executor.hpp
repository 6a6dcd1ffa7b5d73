#pragma once

#include "daemon/targets/awa/lease.hpp"
#include "daemon/targets/awa/planner.hpp"
#include "daemon/targets/awa/trash.hpp"

namespace awagc::awa {

/// A decision that was made while `lease` was held, and that it still protects.
struct Leased {
    const Lease& lease;
    const os::Dir& store;
    Observation& seen;
    Layout layout;
};

/// Moves the garbage into the trash: records, then (once that is durable) blobs, then temps.
void execute(const Leased& decision, Trash& trash, const gc::Job& job, gc::Ledger& ledger);

} // namespace awagc::awa
