#pragma once

#include "daemon/gc/ledger.hpp"
#include "daemon/os/dir.hpp"

/// Trash is what a sweep has taken out of a target, in one step, and has yet to free. It is never a candidate.
namespace awagc::gc {

/// Freeing waits for the disk more than for a processor, so it pays to have more threads than cores.
constexpr unsigned freeing_threads = 8;

std::string new_trash_name();
bool is_trash(std::string_view name);

/// Frees the trash of that name. A failure is entered in the ledger, and a later sweep tries again.
void free_trash(const os::Dir& folder, const std::string& name, unsigned threads, const Job& job, Ledger& ledger);

} // namespace awagc::gc
