#include "daemon/os/zone.hpp"

#include "base/failure.hpp"
#include "base/spawn.hpp"
#include "base/text.hpp"

namespace awagc::os {

/// The C library knows only the zone of its own process, so another process is asked.
Duration behind_utc(const std::optional<std::string>& tz) {
    using namespace std::chrono_literals;
    try {
        const std::string offset =
            run_program({"date", "+%z"}, tz ? Environment{{"TZ", *tz}} : Environment(), 5s).output;
        const auto digits = offset.size() > 1 ? whole_number(offset.substr(1)) : std::nullopt;
        if (!digits) return furthest_behind_utc;
        if (offset.starts_with('+') || digits == 0) return {};
        // It may be summer now.
        return std::min<Duration>((*digits / 100 * 1h) + (*digits % 100 * 1min) + 1h, furthest_behind_utc);
    } catch (const Failure&) {
        return furthest_behind_utc;
    }
}

} // namespace awagc::os
