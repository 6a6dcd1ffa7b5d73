#pragma once

#include "daemon/gc/job.hpp"
#include "daemon/targets/awa/facts.hpp"

namespace awagc::awa {

/// Adds a blocker for each writer, and for each thing in `locks/` that may be one.
void observe_locks(const os::Dir& store, const gc::Job& job, Facts& facts);

} // namespace awagc::awa
