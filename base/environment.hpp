#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace awagc {

using Environment = std::map<std::string, std::string, std::less<>>;

Environment process_environment();

/// The variable's value, unless it is unset or empty.
std::optional<std::string> lookup(const Environment& environment, std::string_view name);

} // namespace awagc
