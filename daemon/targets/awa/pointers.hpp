#pragma once

#include "daemon/gc/undo_batch.hpp"

/// A key pointer names the run that a cache key stands for. awa takes a pointer to no run for corruption, and a run
/// without one for a cache miss, so a pointer leaves before its run and returns after it.
namespace awagc::awa {

/// Below `.awa`, for a key in hex.
std::string pointer_path(const std::string& key);

/// Moves a pointer from its folder into a batch. False if the disk is too full, or `run` is no run's id.
bool hold_pointer(const os::Dir& folder, const std::string& key, const std::string& run, const gc::UndoBatch& batch);
/// The names of the pointers in a batch whose runs are in the store.
std::vector<std::string> pointers_to_return(const gc::UndoBatch& batch);
/// Drops it instead if a newer run has taken its key.
void return_pointer(const gc::UndoBatch& batch, const std::string& name);

} // namespace awagc::awa
