#pragma once

#include "daemon/os/dir.hpp"
#include "daemon/os/halt.hpp"

namespace awagc::os {

/// Opens a lock file, creating it for this user alone.
Fd open_lock_file(const Dir& folder, const std::string& name);

/// Takes an exclusive `flock`, which lasts until `fd` is closed. False if it is still held after `patience`.
bool lock_within(int fd, const std::string& path, Duration patience, const Halt& halt);

/// Replaces a lock file's content, if the disk allows: the lock does not depend on it.
void annotate_lock(int fd, std::string_view text);

} // namespace awagc::os
