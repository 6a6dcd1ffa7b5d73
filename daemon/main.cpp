#include "base/quantities.hpp"
#include "base/text.hpp"
#include "daemon/server/daemon_lease.hpp"
#include "daemon/server/log.hpp"
#include "daemon/server/server.hpp"
#include "daemon/service/service.hpp"

#include <CLI/CLI.hpp>
#include <csignal>
#include <fcntl.h>
#include <iostream>
#include <spdlog/spdlog.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

namespace awagc {
namespace {

struct Flags {
    std::string socket;
    std::string schedule;
    std::string idle_exit;
    bool on_demand = false;
    bool is_private = false;
};

void prepare_process() {
    std::ignore = std::signal(SIGPIPE, SIG_IGN);
    ::umask(S_IRWXG | S_IRWXO);
    rlimit files{};
    ::getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 8192));
    ::setrlimit(RLIMIT_NOFILE, &files);
}

/// A client that started the daemon reads this stream to its end.
void close_stderr() {
    const Fd null(::open("/dev/null", O_WRONLY | O_CLOEXEC));
    ::dup2(null.get(), STDERR_FILENO);
}

void run(const Flags& flags) {
    const Environment environment = process_environment();
    Locations at = locate(environment, flags.socket);
    prepare_process();
    server::Setup setup{.idle_limit = parse_duration(flags.idle_exit), .notify = [&](std::string_view state) {
                            server::notify_manager(environment, state);
                            if (flags.on_demand) close_stderr();
                        }};
    if (flags.is_private) {
        server::start_log("", server::Echo::none);
        service::Service service(at, TargetTypes::all(), service::Storage::ephemeral, Schedule::manual);
        setup.only_client = Fd(STDIN_FILENO);
        return server::serve(service, std::move(setup));
    }

    auto activated = server::Endpoint::activated(environment);
    if (activated) at.socket = activated->path();
    const auto lease = std::make_shared<server::DaemonLease>(at, flags.schedule);
    server::start_log(at.state, flags.on_demand ? server::Echo::none : server::Echo::to_stderr);
    service::Service service(at, TargetTypes::all(), service::Storage::stored, from_token<Schedule>(flags.schedule));
    setup.keep_lease = [lease] { lease->keep(); };
    setup.release_lease = [lease] { lease->release(); };
    setup.endpoints.push_back(activated ? std::move(*activated) : server::Endpoint(at.socket));
    try {
        if (at.spare_socket != at.socket) setup.endpoints.emplace_back(at.spare_socket);
    } catch (const Failure& failure) {
        spdlog::warn("{}", inert(failure.what()));
    }
    if (::chdir("/") != 0) throw SystemFailure(errno, "enter", "/");
    spdlog::info("awagcd {} (pid {}) listens at {}", AWAGC_VERSION, ::getpid(), inert(at.socket));
    server::serve(service, std::move(setup));
}

int parse_and_run(int argc, char** argv) {
    Flags flags;
    CLI::App app("The awagc daemon. It stays in the foreground; awagc-client starts one when it needs to.", "awagcd");
    app.set_version_flag("--version", "awagcd " AWAGC_VERSION);
    app.add_option("--socket", flags.socket, "Listen here")->type_name("PATH");
    app.add_option("--schedule", flags.schedule, "Whether scheduled runs sweep; manual in the config wins")
        ->check(CLI::IsMember({"auto", "manual"}));
    app.add_option("--idle-exit", flags.idle_exit,
                   "Exit after this long with no client, and nothing enrolled or waiting")
        ->type_name("DURATION")
        ->check([](const std::string& text) { return parse_duration(text) ? "" : "write a duration such as 30m"; });
    app.add_flag("--on-demand", flags.on_demand, "For the client: close stderr once listening");
    app.add_flag("--private", flags.is_private, "For the client: serve the socket on stdin, and store nothing");
    app.footer("Examples:\n  awagcd --schedule auto\n  awagcd --socket ~/run/awagc.sock --idle-exit 1h");
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : static_cast<int>(Exit::usage);
    }
    run(flags);
    return 0;
}

} // namespace
} // namespace awagc

int main(int argc, char** argv) {
    using namespace awagc;
    try {
        return parse_and_run(argc, argv);
    } catch (const std::exception& problem) {
        std::cerr << "awagcd: " << inert(problem.what()) << '\n';
        return static_cast<int>(exit_of(problem));
    }
}
