#pragma once

#include "daemon/gc/job.hpp"
#include "daemon/targets/awa/facts.hpp"

namespace awagc::awa {

/// What is known of the process that a lock record names.
enum class Owner : std::uint8_t { alive, dead, elsewhere };

bool lock_is_active(Owner owner, Duration age, gc::Trigger trigger);

/// Adds a blocker for each writer, and for each thing in `locks/` that may be one.
void observe_locks(const os::Dir& store, const gc::Job& job, Facts& facts);

} // namespace awagc::awa
