#include "base/paths.hpp"
#include "base/text.hpp"
#include "client/service/manager.hpp"
#include "client/units.hpp"

#include <fmt/format.h>

namespace awagc::client {
namespace {

std::string in_quotes(std::string_view text) {
    return '"' + replaced(text, {{"\\", "\\\\"}, {"\"", "\\\""}, {"%", "%%"}, {"\n", "\\n"}}) + '"';
}

/// systemd refuses a program whose path has a quote, a backslash or the like, but takes any argument.
std::string exec_start(const std::string& program) {
    if (program.find_first_of("'\"\\$*?[\n\t") == std::string::npos) return in_quotes(program);
    return R"(/bin/sh -c 'exec "$$0" "$$@"' )" + replaced(in_quotes(program), {{"$", "$$"}});
}

/// The manager goes by the XDG_CONFIG_HOME that it was started with, which need not be this shell's.
std::string unit_folder(const Locations& at) {
    constexpr std::string_view first_of_its_paths = "/systemd/user.control";
    const std::string paths = ask_manager({"systemctl", "--user", "show", "--property=UnitPath", "--value"});
    const std::size_t end = paths.find(first_of_its_paths);
    if (end == std::string::npos) return join(at.home, ".config/systemd/user");
    const std::size_t start = paths.starts_with('"') ? 1 : 0; // it quotes a path with odd characters
    return replaced(paths.substr(start, end - start), {{"\\\"", "\""}, {"\\$", "$"}, {"\\\\", "\\"}}) + "/systemd/user";
}

} // namespace

Manager manager_for(const Locations& at, const std::string& program) {
    const std::string folder = unit_folder(at);
    std::string settings;
    for (const auto& [name, value] : places_of(at))
        settings += fmt::format("Environment={}\n", in_quotes(fmt::format("{}={}", name, value)));
    const Argv reload{"systemctl", "--user", "daemon-reload"};
    return {.files = {{join(folder, "awagc.service"),
                       replaced(units::service,
                                {{"ExecStart=%h/.local/bin/awagcd", settings + "ExecStart=" + exec_start(program)}})},
                      {join(folder, "awagc.socket"),
                       replaced(units::socket, {{"%t/awagc/awagc.sock", replaced(inert(at.socket), {{"%", "%%"}})}})}},
            .enable = {reload,
                       {"systemctl", "--user", "enable", "awagc.socket", "awagc.service"},
                       {"systemctl", "--user", "restart", "awagc.socket", "awagc.service"}},
            .disable = {"systemctl", "--user", "disable", "--now", "awagc.socket", "awagc.service"},
            .forget = {reload}};
}

std::vector<std::string> signs_of_service(const Locations& at) {
    std::vector<std::string> paths;
    for (const std::string& config : {at.config_home, join(at.home, ".config")}) {
        // The second is there too when a package's units were enabled by hand.
        for (const char* name : {"awagc.service", "sockets.target.wants/awagc.socket"})
            paths.push_back(join(join(config, "systemd/user"), name));
    }
    return paths;
}

Argv start_command() { return {"systemctl", "--user", "start", "awagc.service"}; }

/// While the socket unit listens, any connection starts the daemon.
Argv stop_command() { return {"systemctl", "--user", "stop", "awagc.socket", "awagc.service"}; }

} // namespace awagc::client
