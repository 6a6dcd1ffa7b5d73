#pragma once

#include "daemon/targets/type.hpp"

namespace awagc::awa {

const TargetType& type();

} // namespace awagc::awa
