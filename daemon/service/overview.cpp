#include "daemon/service/overview.hpp"

#include "base/paths.hpp"

#include <unistd.h>

namespace awagc::service {

proto::Status Overview::of(const std::vector<TargetId>& targets) const {
    const auto settings = config.last_valid();
    proto::Status status{.version = AWAGC_VERSION,
                         .pid = ::getpid(),
                         .started_at = started_at,
                         .socket = at.socket,
                         .config = at.config,
                         .config_error = config.problem(),
                         .schedule = settings->schedule.value.value_or(Schedule::manual),
                         .interval = settings->interval.value,
                         .cache_bytes = cache.bytes(),
                         .waiting = waiting.sum(waiting.all()),
                         .warnings = database.warnings()};
    for (const Followed& followed : enrolments.followed()) status.following.push_back(followed.folder);
    for (const TargetId& id : targets) status.targets.push_back(monitor.describe(id));
    return status;
}

std::vector<TargetId> Overview::stalled_around(const std::string& path) const {
    auto ids = enrolments.ids();
    std::erase_if(ids, [&](const TargetId& id) {
        return !id.is_project() || !is_within(path, id.root) || !enrolments.status(id).stalled;
    });
    return ids;
}

proto::Started Overview::started() {
    auto warnings = database.warnings();
    const std::size_t given = std::exchange(warnings_given, warnings.size());
    warnings.erase(warnings.begin(), warnings.begin() + static_cast<std::ptrdiff_t>(given));
    return {at.socket, types.variable_names(), std::move(warnings)};
}

} // namespace awagc::service
