#pragma once

#include "daemon/gc/candidate.hpp"
#include "daemon/targets/tools/tool.hpp"
#include "daemon/targets/tree/look.hpp"

namespace awagc::tools {

/// Says why the entry at a path, last written at that time, must stay. It may throw a `Failure`.
using Objector = std::function<std::optional<gc::Decision>(const std::string& path, Time modified)>;

/// Reads a proof's witnesses as they are now. Throws a `Failure` if it cannot.
Objector objector_for(Proof proof, const std::vector<std::string>& witnesses, const tree::OpenFilesSource& open_files);

} // namespace awagc::tools
