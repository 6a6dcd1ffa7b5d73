#pragma once

#include "daemon/targets/type.hpp"

namespace awagc::rules {

const TargetType& type();

} // namespace awagc::rules
