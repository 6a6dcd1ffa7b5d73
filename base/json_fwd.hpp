#pragma once

#include <nlohmann/json_fwd.hpp>

namespace awagc {

/// Keys keep their order. Strings hold raw bytes: only `parse_json` and `dump_json` know the wire encoding.
using Json = nlohmann::ordered_json;

} // namespace awagc
