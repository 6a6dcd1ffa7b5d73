#pragma once

#include "client/description.hpp"

namespace awagc::client {

/// Nothing if it only asked for help or the like, which is then printed. Throws a usage `Failure`.
std::optional<Invocation> parse_arguments(int argc, char** argv);

} // namespace awagc::client
