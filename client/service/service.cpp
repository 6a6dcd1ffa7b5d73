#include "client/service/service.hpp"

#include "base/fd.hpp"
#include "base/paths.hpp"
#include "base/spawn.hpp"
#include "base/text.hpp"
#include "client/daemon.hpp"
#include "client/service/manager.hpp"
#include "client/show/format.hpp"

#include <fcntl.h>
#include <filesystem>
#include <fmt/ranges.h>
#include <unistd.h>

namespace awagc::client {
namespace {

/// A symlink to the service's file, for shells that would look for it elsewhere.
std::string service_link(const Locations& at) { return join(at.state, "service"); }

bool succeeds(const Argv& command) {
    try {
        ask_manager(command);
        return true;
    } catch (const Failure&) {
        return false;
    }
}

/// A path of the daemon that outlasts an upgrade: Homebrew and Nix keep a symlink, and move what it points to.
std::string lasting_program(const std::string& typed) {
    std::vector<std::string> folders = split(lookup(process_environment(), "PATH").value_or(""), ':');
    if (typed.contains('/')) folders.insert(folders.begin(), parent_of(absolute_from(working_directory(), typed)));
    std::string resolved = daemon_program();
    for (const std::string& folder : folders) {
        std::string path = normal(join(folder, "awagcd"));
        std::error_code ignored;
        if (path.starts_with('/') && path != resolved && std::filesystem::equivalent(path, resolved, ignored))
            return path;
    }
    return resolved;
}

void take_down(const Manager& manager, const Locations& at) {
    succeeds(manager.disable); // it may be stopped already
    for (const auto& [path, text] : manager.files) {
        if (::unlink(path.c_str()) != 0 && errno != ENOENT) throw SystemFailure(errno, "remove", path);
    }
    ::unlink(service_link(at).c_str());
    std::ranges::for_each(manager.forget, succeeds);
}

void set_up(const Manager& manager, const Locations& at) {
    for (const auto& [path, text] : manager.files) {
        make_private_folder(parent_of(path));
        const Fd file(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644));
        if (!file) throw SystemFailure(errno, "write", path);
        write_all(file.get(), text, path);
    }
    make_private_folder(at.state);
    ::unlink(service_link(at).c_str());
    if (::symlink(manager.files.front().first.c_str(), service_link(at).c_str()) != 0)
        throw SystemFailure(errno, "create", service_link(at));
    std::ranges::for_each(manager.enable, ask_manager);
}

} // namespace

std::string ask_manager(const Argv& command) {
    const Finished finished = run_program(command, process_environment(), std::chrono::seconds(30));
    if (finished.succeeded) return finished.output;
    throw Failure(Exit::failed, fmt::format("`{}` failed: {}", fmt::join(command, " "), trim(finished.errors)));
}

Environment places_of(const Locations& at) {
    return {{"HOME", at.home}, {"XDG_CONFIG_HOME", at.config_home}, {"XDG_STATE_HOME", parent_of(at.state)}};
}

bool service_is_installed(const Locations& at) {
    const auto exists = [](const std::string& path) { return ::access(path.c_str(), F_OK) == 0; };
    return exists(service_link(at)) || std::ranges::any_of(signs_of_service(at), exists);
}

bool start_service(const Locations& at) { return service_is_installed(at) && succeeds(start_command()); }

void stop_service(const Locations& at) {
    if (service_is_installed(at) && !stop_command().empty()) succeeds(stop_command());
}

void install_service(const Locations& at, const std::string& typed) {
    const std::string program = lasting_program(typed);
    Manager manager;
    try {
        manager = manager_for(at, program);
    } catch (const Failure& failure) {
        throw Failure(
            Exit::failed,
            fmt::format(
                "there is no service manager here, so nothing was changed ({}). Instead, put schedule = \"auto\" in "
                "{}, and `awagc-client start` in your login script. Or have a supervisor run `{} --schedule auto`",
                failure.what(), at.config, program));
    }
    if (service_is_installed(at)) take_down(manager, at);
    stop_daemon(at);
    try {
        set_up(manager, at);
    } catch (const Failure&) {
        take_down(manager, at);
        throw;
    }
    for (const auto& [path, text] : manager.files) out().line("Wrote " + shortened(path));
    out().line("The service is running. It sweeps what `awagc-client add` enrols,\nunless the config says manual.");
}

void uninstall_service(const Locations& at) {
    if (!service_is_installed(at)) return out().line("The service is not installed.");
    take_down(manager_for(at, daemon_program()), at);
    out().line("Removed the service. Enrolment and history stay.");
}

} // namespace awagc::client
