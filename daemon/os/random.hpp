#pragma once

#include <cstdint>
#include <string>

namespace awagc::os {

std::uint64_t random_number();
/// Sixteen hex digits.
std::string random_token();

} // namespace awagc::os
