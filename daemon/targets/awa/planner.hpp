#pragma once

#include "daemon/targets/awa/observer.hpp"
#include "daemon/targets/awa/policy.hpp"

namespace awagc::awa {

/// Where each thing of an observation stands in its plan.
struct Positions {
    /// One for each record; their order is the same.
    gc::Index first_record = 0;
    /// One for each blob in the tree's order, unless the plan is blocked or git is unavailable.
    gc::Index first_blob = 0;
    gc::Index first_temp = 0;
    bool lists_every_blob = false;
};

/// Judges the records, has the manifests of those that stay read, and then judges blobs and temps.
gc::Plan decide(const os::Dir& store, Observation& seen, const Policy& policy, const Moment& moment, const gc::Job& job,
                Positions& positions);

} // namespace awagc::awa
