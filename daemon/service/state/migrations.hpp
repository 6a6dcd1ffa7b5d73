#pragma once

#include "daemon/os/sqlite.hpp"

namespace awagc::service {

/// The schema version that this release writes.
std::int64_t schema_version();

/// Brings a database of any earlier version, or an empty one, to that version in one transaction.
void migrate(const os::Database& database);

} // namespace awagc::service
