#pragma once

#include "daemon/targets/type.hpp"

namespace awagc::cleveragents {

const TargetType& type();

} // namespace awagc::cleveragents
