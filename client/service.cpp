#include "client/service.hpp"

#include "client/daemon.hpp"
#include "client/terminal.hpp"
#include "client/units.hpp"
#include "proto/failure.hpp"
#include "proto/paths.hpp"
#include "proto/spawn.hpp"
#include "proto/text.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

namespace awagc::client {
namespace {

#ifdef __APPLE__
constexpr bool uses_launchd = true;
#else
constexpr bool uses_launchd = false;
#endif

using Argv = std::vector<std::string>;

/// What differs between the two managers.
struct Manager {
    /// Path and text.
    std::vector<std::pair<std::string, std::string>> files;
    Argv probe;
    std::vector<Argv> enable;
    Argv start;
    Argv disable;
    Argv forget;
};

std::string replaced(std::string_view text, std::initializer_list<std::pair<std::string_view, std::string>> changes) {
    std::string result(text);
    for (const auto& [from, to] : changes) {
        for (std::size_t at = 0; (at = result.find(from, at)) != std::string::npos; at += to.size()) {
            result.replace(at, from.size(), to);
        }
    }
    return result;
}

std::string main_file(const Locations& at) {
    return uses_launchd ? join(at.home, "Library/LaunchAgents/awagc.plist")
                        : join(at.config_home, "systemd/user/awagc.service");
}

/// The manager's environment is not the user's, so the service is told where its files are.
Environment places(const Locations& at) {
    return {{"HOME", at.home}, {"XDG_CONFIG_HOME", at.config_home}, {"XDG_STATE_HOME", parent_of(at.state)}};
}

Manager systemd(const Locations& at) {
    const auto quoted = [](std::string_view text) {
        return '"' + replaced(text, {{"\\", "\\\\"}, {"\"", "\\\""}, {"%", "%%"}, {"\n", "\\n"}}) + '"';
    };
    std::string settings;
    for (const auto& [name, value] : places(at))
        settings += "Environment=" + quoted(fmt::format("{}={}", name, value)) + '\n';
    return {.files = {{main_file(at), replaced(units::service, {{"ExecStart=%h/.local/bin/awagcd",
                                                                 settings + "ExecStart=" + quoted(daemon_program())}})},
                      {join(parent_of(main_file(at)), "awagc.socket"),
                       replaced(units::socket, {{"%t/awagc/awagc.sock", replaced(inert(at.socket), {{"%", "%%"}})}})}},
            .probe = {"systemctl", "--user", "show-environment"},
            .enable = {{"systemctl", "--user", "daemon-reload"},
                       {"systemctl", "--user", "enable", "awagc.socket", "awagc.service"},
                       {"systemctl", "--user", "restart", "awagc.socket", "awagc.service"}},
            .start = {"systemctl", "--user", "start", "awagc.service"},
            .disable = {"systemctl", "--user", "disable", "--now", "awagc.socket", "awagc.service"},
            .forget = {"systemctl", "--user", "daemon-reload"}};
}

Manager launchd(const Locations& at) {
    const auto escaped = [](std::string_view text) { return replaced(text, {{"&", "&amp;"}, {"<", "&lt;"}}); };
    std::string settings;
    for (const auto& [name, value] : places(at))
        settings += fmt::format("<key>{}</key><string>{}</string>", name, escaped(value));
    const std::string domain = fmt::format("gui/{}", ::geteuid());
    return {.files = {{main_file(at), replaced(units::agent, {{"/usr/local/bin/awagcd", escaped(daemon_program())},
                                                              {"<dict></dict>", "<dict>" + settings + "</dict>"}})}},
            .probe = {"launchctl", "print", domain},
            .enable = {{"launchctl", "bootstrap", domain, main_file(at)}},
            .start = {"launchctl", "kickstart", domain + "/awagc"},
            .disable = {"launchctl", "bootout", domain + "/awagc"}};
}

Manager manager_for(const Locations& at) { return uses_launchd ? launchd(at) : systemd(at); }

/// Returns what went wrong, or nothing.
std::string attempt(const Argv& command) {
    try {
        const Finished finished = run_program(command, process_environment(), std::chrono::seconds(30));
        return finished.succeeded ? "" : fmt::format("`{}` failed: {}", fmt::join(command, " "), trim(finished.errors));
    } catch (const Failure& failure) {
        return failure.what();
    }
}

void take_down(const Manager& manager) {
    attempt(manager.disable); // it may be stopped already
    for (const auto& [path, text] : manager.files) {
        if (::unlink(path.c_str()) != 0 && errno != ENOENT) throw SystemFailure(errno, "remove", path);
    }
    if (!manager.forget.empty()) attempt(manager.forget);
}

void set_up(const Manager& manager) {
    for (const auto& [path, text] : manager.files) {
        make_private_folder(parent_of(path));
        const Fd file(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644));
        if (!file) throw SystemFailure(errno, "write", path);
        write_all(file.get(), text, path);
    }
    for (const Argv& command : manager.enable) {
        if (const std::string problem = attempt(command); !problem.empty()) throw Failure(Exit::failed, problem);
    }
}

} // namespace

bool service_is_installed(const Locations& at) { return ::access(main_file(at).c_str(), F_OK) == 0; }

bool start_service(const Locations& at) { return service_is_installed(at) && attempt(manager_for(at).start).empty(); }

void install_service(const Locations& at) {
    const Manager manager = manager_for(at);
    if (const std::string problem = attempt(manager.probe); !problem.empty()) {
        throw Failure(Exit::failed, fmt::format("there is no service manager here, so nothing was changed. Have your "
                                                "session run `{} --schedule auto` ({})",
                                                daemon_program(), problem));
    }
    if (service_is_installed(at)) take_down(manager);
    stop_daemon(at);
    try {
        set_up(manager);
    } catch (const Failure&) {
        take_down(manager);
        throw;
    }
    for (const auto& [path, text] : manager.files) out().line("Wrote " + inert(path));
    out().line("The service is running, and sweeps what `awagc-client add` enrols unless the config says manual.");
}

void uninstall_service(const Locations& at) {
    if (!service_is_installed(at)) return out().line("The service is not installed.");
    take_down(manager_for(at));
    out().line("Removed the service. Enrolment and history stay.");
}

} // namespace awagc::client
