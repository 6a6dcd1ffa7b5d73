#pragma once

#include "daemon/os/toml.hpp"
#include "daemon/targets/awa/policy.hpp"

namespace awagc::awa {

/// Lays one config file over a policy.
void apply_config(const os::TomlNode& file, Policy& policy);
/// The defaults, then `awa.toml`, `.awa/config.toml`, `--config` and the flags; then each enrolled flag that keeps
/// more.
Policy read_policy(const std::string& root, const Options& options);

std::vector<gc::Setting> settings_of(const Policy& policy);

} // namespace awagc::awa
