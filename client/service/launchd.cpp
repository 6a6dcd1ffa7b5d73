#include "base/paths.hpp"
#include "base/text.hpp"
#include "client/service/manager.hpp"
#include "client/units.hpp"

#include <fmt/format.h>
#include <unistd.h>

namespace awagc::client {
namespace {

std::string domain() { return fmt::format("gui/{}", ::geteuid()); }

std::string as_xml(std::string_view text) { return replaced(text, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}}); }

} // namespace

Manager manager_for(const Locations& at, const std::string& program) {
    ask_manager({"launchctl", "print", domain()});
    std::string settings;
    for (const auto& [name, value] : places_of(at))
        settings += fmt::format("<key>{}</key><string>{}</string>", name, as_xml(value));
    const std::string file = signs_of_service(at).front();
    return {.files = {{file, replaced(units::agent, {{"/usr/local/bin/awagcd", as_xml(program)},
                                                     {"<dict></dict>", "<dict>" + settings + "</dict>"}})}},
            .enable = {{"launchctl", "bootstrap", domain(), file}},
            .disable = {"launchctl", "bootout", domain() + "/awagc"}};
}

std::vector<std::string> signs_of_service(const Locations& at) {
    return {join(at.home, "Library/LaunchAgents/awagc.plist")};
}

Argv start_command() { return {"launchctl", "kickstart", domain() + "/awagc"}; }

Argv stop_command() { return {}; }

} // namespace awagc::client
