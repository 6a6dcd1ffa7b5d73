#pragma once

#include "base/json_fwd.hpp"

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace awagc {

/// Far above the five levels that any message uses, and low enough for recursion.
constexpr int json_depth_limit = 32;

/// Throws a usage `Failure` on bad JSON.
Json parse_json(std::string_view text);
/// One line of ASCII, without the newline.
std::string dump_json(Json value);
/// Appends what `dump_json` makes of a string.
void append_json_string(std::string& out, std::string_view bytes);

} // namespace awagc
