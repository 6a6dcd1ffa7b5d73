#include "daemon/service/notifier.hpp"

#include "base/spawn.hpp"
#include "base/text.hpp"
#include "daemon/os/platform.hpp"

#include <spdlog/spdlog.h>
#include <thread>

namespace awagc::service {
namespace {

std::vector<std::string> followed_by(std::vector<std::string> command, const std::string& message) {
    command.push_back("awagc: " + inert(message));
    return command;
}

} // namespace

void notify(const Config& config, const std::string& message) {
    const auto& chosen = config.notify.value;
    if (chosen && chosen->empty()) return;
    const std::vector<std::string> command =
        chosen ? followed_by(*chosen, message) : os::desktop_notifier(inert(message));

    // The thread may outlive the daemon's statics, so its log is never destroyed.
    static const auto& log = *new auto(spdlog::default_logger());
    const auto run = [command, level = chosen ? spdlog::level::warn : spdlog::level::debug] {
        try {
            const Finished notifier = run_program(command, process_environment(), std::chrono::minutes(1));
            if (!notifier.succeeded) log->log(level, "{} failed: {}", inert(command.front()), inert(notifier.errors));
        } catch (const Failure& failure) {
            log->log(level, "{}", inert(failure.what()));
        }
    };
    try {
        std::thread(run).detach();
    } catch (const std::system_error& error) {
        spdlog::warn("cannot notify: {}", error.what());
    }
}

} // namespace awagc::service
