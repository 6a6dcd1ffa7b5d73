#pragma once

#include "daemon/targets/type.hpp"

namespace awagc::tools {

const TargetType& type();

} // namespace awagc::tools
