#pragma once

#include "daemon/service/config.hpp"

namespace awagc::service {

/// Tells a person, in the way that the config asks for. It returns at once, whatever the notifier does.
void notify(const Config& config, const std::string& message);

} // namespace awagc::service
