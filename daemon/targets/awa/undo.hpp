#pragma once

#include "daemon/gc/undoing.hpp"
#include "daemon/targets/awa/observer.hpp"

namespace awagc::awa {

/// Under the lease: blobs, then (once that is durable) records. A record whose blobs are not all to be had stays where
/// it is. It lets go of the lease for a waiting writer, and then goes on.
void put_back(Observation& seen, Duration lock_timeout, gc::Undoing& undoing);

/// Notes which blobs a batch's records need, and returns the pointers of runs that are in the store.
void settle(Observation& seen, Duration lock_timeout, const gc::UndoBatch& batch, const gc::Job& job);

} // namespace awagc::awa
