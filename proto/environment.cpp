#include "proto/environment.hpp"

#include <algorithm>
#include <array>
#include <unistd.h>

#ifdef __APPLE__
extern "C" char** environ;
#endif

namespace awagc {

Environment process_environment() {
    Environment environment;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view text = *entry;
        const std::size_t equals = text.find('=');
        if (equals != std::string_view::npos) environment.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
    return environment;
}

Environment for_request(const Environment& environment) {
    static constexpr auto names = std::to_array<std::string_view>(
        {"HOME", "TMPDIR", "TEMP", "TMP", "TZ", "CLEVERAGENTS_DATA_DIR", "CLEVERAGENTS_LOG_DIR",
         "CLEVERAGENTS_DATABASE_URL", "CLEVERAGENTS_CLEANUP_SANDBOX_MAX_AGE_HOURS", "CLEVERAGENTS_CHECKPOINT_MAX",
         "CLEVERAGENTS_CLEANUP_SESSION_INACTIVITY_DAYS", "CLEVERAGENTS_LOG_RETENTION_DAYS",
         "CLEVERAGENTS_BACKUP_RETENTION_DAYS", "CLEVERAGENTS_CLEANUP_SCHEDULE"});
    Environment needed;
    for (const auto& [name, value] : environment) {
        if (std::ranges::find(names, name) == names.end()) continue;
        // A server's URL may hold a password, and only its scheme matters.
        const bool is_server = name.ends_with("_URL") && !value.starts_with("sqlite");
        needed[name] = is_server ? value.substr(0, value.find(':')) : value;
    }
    return needed;
}

std::optional<std::string> lookup(const Environment& environment, std::string_view name) {
    const auto found = environment.find(name);
    if (found == environment.end() || found->second.empty()) return std::nullopt;
    return found->second;
}

} // namespace awagc
