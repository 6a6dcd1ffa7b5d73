#pragma once

#include "daemon/targets/awa/facts.hpp"

namespace awagc::awa {

/// Adds the entries of the three `tmp` folders, and any trash.
void observe_temps(const os::Dir& store, const os::Halt& halt, Facts& facts);

} // namespace awagc::awa
