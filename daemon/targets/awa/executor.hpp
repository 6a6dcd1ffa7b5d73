#pragma once

#include "daemon/gc/way_out.hpp"
#include "daemon/targets/awa/lease.hpp"
#include "daemon/targets/awa/planner.hpp"

namespace awagc::awa {

/// What a plan was made from.
struct Basis {
    const os::Dir& store;
    Observation& seen;
    Positions positions;
};

/// Makes the coming and going of records durable.
void sync_records(const os::Dir& store, const os::Halt& halt);

/// Takes the garbage out: records, then (once that is durable) blobs, then temps. It stops when the
/// lease says that a writer is waiting.
void execute(const Lease& lease, const Basis& basis, gc::WayOut& way_out, const gc::Job& job, gc::Ledger& ledger);

} // namespace awagc::awa
