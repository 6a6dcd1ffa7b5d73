#include "daemon/os/zone.hpp"

#include <date/tz.h>

// Without this, the name is ambiguous in ptz.h under C++20.
namespace Posix {     // NOLINT(readability-identifier-naming)
using date::hh_mm_ss; // NOLINT(misc-unused-using-decls)
}

#include <date/ptz.h>

namespace awagc::os {
namespace {

template <class Rules>
Time latest_instant(const Rules& rules, Time shown) {
    const auto info = rules.get_info(date::local_seconds(date::floor<std::chrono::seconds>(shown.time_since_epoch())));
    const bool unique = info.result == date::local_info::unique;
    return shown - (unique ? info.first.offset : std::min(info.first.offset, info.second.offset));
}

} // namespace

Zone zone_named(const std::optional<std::string>& tz) {
    try {
        const auto* zone = tz ? date::locate_zone(tz->substr(tz->starts_with(':') ? 1 : 0)) : date::current_zone();
        return [zone](Time shown) { return latest_instant(*zone, shown); };
    } catch (const std::runtime_error&) { // NOLINT(bugprone-empty-catch): it may be a rule, such as JST-9
    }
    try {
        return [zone = Posix::time_zone(tz.value_or(""))](Time shown) { return latest_instant(zone, shown); };
    } catch (const std::runtime_error&) {
        return [](Time shown) { return shown + std::chrono::hours(12); };
    }
}

} // namespace awagc::os
