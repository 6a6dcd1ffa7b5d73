#pragma once

#include "daemon/os/dir.hpp"
#include "daemon/os/halt.hpp"

namespace awagc::os {

/// Removes a file, or a folder and all that it holds, read-only folders included. Follows no symlink and
/// enters no mount. It carries on past an error, and throws the first one at the end.
void remove_tree(const Dir& parent, const DirEntry& entry, const Halt& halt);

/// Freeing waits for the disk more than for a processor, so it pays to have more threads than cores.
constexpr unsigned freeing_threads = 8;
/// The same, with the folder's entries shared among that many threads.
void remove_tree_together(const Dir& parent, const DirEntry& entry, const Halt& halt);

} // namespace awagc::os
