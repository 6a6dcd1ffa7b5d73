#pragma once

#include "daemon/gc/target.hpp"
#include "daemon/service/context.hpp"
#include "daemon/service/report.hpp"

/// What follows a plan or a sweep: the target's standing, the history, the log and the event.
/// The caller holds the target's turn.
namespace awagc::service {

/// `standing` after an outcome of the usual policy.
Standing updated(Standing standing, const Tallied& outcome, gc::Trigger trigger);

void note_plan(Context& context, const Chosen& chosen, const Tallied& outcome, gc::Trigger trigger);

struct Sweeper {
    gc::Trigger trigger;
    /// Who asked, for the history.
    std::string name;
};
/// Returns a warning if the history could not be written, which is no reason to call the sweep failed.
std::string note_sweep(Context& context, const Chosen& chosen, const gc::Target& target, const Tallied& outcome,
                       const Sweeper& sweeper);

/// The target could not be planned, or may not be swept.
void note_obstacle(Context& context, const Address& address, Standing::Obstacle obstacle);

} // namespace awagc::service
