#pragma once

#include "daemon/gc/target.hpp"

namespace awagc::gc {

/// Reports a plan as it stands.
Outcome report(Plan plan, const Job& job);

Outcome dry_run(Target& target, const Job& job);

/// The one sweep. Once there is a plan, a halt ends it with an outcome that says how far it got.
Outcome sweep(Target& target, const Job& job);

/// Puts items back, and pins them, since the next sweep would take them again. The batch is left open.
void undo(Target& target, Undoing& undoing);

} // namespace awagc::gc
