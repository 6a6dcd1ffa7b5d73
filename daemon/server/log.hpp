#pragma once

#include <cstdint>
#include <string>

namespace awagc::server {

enum class Echo : std::uint8_t { none, to_stderr };

/// Logs to `awagcd.log` in the folder, or nowhere if that is empty. A log that cannot be written stops nothing.
void start_log(const std::string& folder, Echo echo);

} // namespace awagc::server
