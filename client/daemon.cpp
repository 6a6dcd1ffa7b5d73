#include "client/daemon.hpp"

#include "base/failure.hpp"
#include "base/json.hpp"
#include "base/paths.hpp"
#include "base/platform.hpp"
#include "base/socket.hpp"
#include "base/spawn.hpp"
#include "base/text.hpp"
#include "client/service/service.hpp"
#include "proto/lease_note.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <thread>
#include <unistd.h>

namespace awagc::client {
namespace {

using namespace std::chrono_literals;

struct Found {
    Link link;
    /// Only if it describes this daemon.
    std::optional<LeaseNote> note;
};

std::optional<Found> find(const Locations& at) {
    const auto note = read_lease_note(at.lease);
    const std::string& noted = note ? note->socket : at.socket;
    for (const std::string& path : {at.socket, noted, at.spare_socket}) {
        Fd socket = connect_to(path);
        if (!socket) continue;
        if (peer_of(socket.get()).uid != ::geteuid())
            throw Failure(Exit::failed, "another user is listening at " + path);
        return Found{Link(std::move(socket), path), path == noted || path == at.spare_socket ? note : std::nullopt};
    }
    return std::nullopt;
}

bool is_outdated(const std::optional<LeaseNote>& note, const Locations& at) {
    if (!note) return false;
    if (build_of(note->program) != note->build) return true;
    const std::string ours = daemon_program();
    if (ours == note->program || service_is_installed(at)) return false;
    return build_of(ours).value_or(Build()).program_modified_ms > note->build.program_modified_ms;
}

bool lease_is_held(const Locations& at) {
    const Fd lease(::open(at.lease.c_str(), O_RDONLY | O_CLOEXEC));
    return lease && ::flock(lease.get(), LOCK_SH | LOCK_NB) != 0;
}

/// Waits until the daemon lease is free, or `enough` says so.
void await_lease(const Locations& at, const std::function<bool()>& enough) {
    for (const auto deadline = Stopwatch::now() + 10s; lease_is_held(at) && !enough();
         std::this_thread::sleep_for(1ms)) {
        if (Stopwatch::now() > deadline) throw Failure(Exit::failed, "a daemon that does not answer holds " + at.lease);
    }
}

void end(Found daemon, const Locations& at) {
    try {
        daemon.link.call("stop", Json::object());
    } catch (const DaemonLost&) { // NOLINT(bugprone-empty-catch): it was ending already; the lease tells
    }
    daemon.link.listen({});
    await_lease(at, [&] {
        const auto note = read_lease_note(at.lease);
        return !daemon.note || (note && note->pid != daemon.note->pid);
    });
}

pid_t spawn_daemon(std::vector<std::string> arguments, Streams streams) {
    Environment environment = process_environment();
    environment.erase("NOTIFY_SOCKET"); // it is the caller's
    arguments.insert(arguments.begin(), {daemon_program(), "--on-demand"});
    return spawn(arguments, environment, streams);
}

/// Returns once the daemon is serving. What it says before that is why it cannot.
void launch(const std::vector<std::string>& arguments, int input) {
    auto [ours, theirs] = socket_pair();
    const pid_t child = spawn_daemon(arguments, {.input = input, .errors = theirs.get()});
    theirs = Fd();
    const std::string complaint = read_all(ours.get(), "the daemon");
    if (complaint.empty()) return;
    const int code = wait_for(child);
    throw Failure(code > 0 && code <= static_cast<int>(Exit::lease_timeout) ? static_cast<Exit>(code) : Exit::failed,
                  "the daemon did not start: " + std::string(trim(complaint)));
}

Link start_anew(const Locations& at) {
    make_private_folder(at.state);
    const std::string path = join(at.state, "start.lock");
    const Fd turn(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
    if (!turn || ::flock(turn.get(), LOCK_EX) != 0) throw SystemFailure(errno, "lock", path);

    std::vector<std::string> arguments{"--socket", at.socket, "--idle-exit", "30m"};
    if (auto found = find(at)) {
        if (!found->note || !is_outdated(found->note, at)) return std::move(found->link);
        arguments[1] = found->note->socket;
        if (!found->note->schedule.empty()) arguments.insert(arguments.end(), {"--schedule", found->note->schedule});
        end(std::move(*found), at);
    }
    try {
        if (!start_service(at)) launch(arguments, -1);
    } catch (const Failure&) {
        if (!find(at)) throw; // else somebody started one by hand meanwhile
    }
    for (const auto deadline = Stopwatch::now() + 2s; Stopwatch::now() < deadline; std::this_thread::sleep_for(5ms)) {
        if (auto found = find(at)) return std::move(found->link);
    }
    throw Failure(Exit::failed,
                  "the daemon is not listening at " + at.socket + "; see " + join(at.state, "awagcd.log"));
}

} // namespace

std::string daemon_program() { return join(parent_of(own_program()), "awagcd"); }

std::optional<Link> running_daemon(const Locations& at) {
    auto found = find(at);
    if (!found) return std::nullopt;
    return is_outdated(found->note, at) ? start_anew(at) : std::move(found->link);
}

Link any_daemon(const Locations& at) {
    auto link = running_daemon(at);
    return link ? std::move(*link) : start_anew(at);
}

Link private_daemon() {
    auto [ours, theirs] = socket_pair();
    launch({"--private"}, theirs.get());
    return {std::move(ours), ""};
}

void check_config_is_shared(const Locations& at) {
    const auto ours = build_of(at.config);
    const auto note = ours ? read_lease_note(at.lease) : std::nullopt;
    if (!note || note->config == at.config || build_of(note->config) == ours) return;
    throw Failure(Exit::bad_config, "the running daemon reads " + note->config + ", but your config is " + at.config +
                                        "; run `awagc-client stop` and try again, or use --ephemeral");
}

bool stop_daemon(const Locations& at) {
    const bool was_running = lease_is_held(at);
    stop_service(at);
    auto found = find(at);
    // One that is starting or ending has the lease, but no socket.
    if (!found) await_lease(at, [&] { return (found = find(at)).has_value(); });
    if (found) end(std::move(*found), at);
    return was_running || found;
}

} // namespace awagc::client
