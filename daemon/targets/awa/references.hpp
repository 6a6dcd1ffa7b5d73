#pragma once

#include "daemon/gc/target.hpp"
#include "daemon/targets/awa/planner.hpp"

namespace awagc::awa {

/// For a blob, the records that refer to it, whether or not they stay. For a checkpoint or restore, the space that
/// it alone holds. Reads every manifest.
gc::References references_of(const os::Dir& store, Observation& seen, const Positions& positions, const gc::Plan& plan,
                             gc::Index candidate, const gc::Job& job);

} // namespace awagc::awa
