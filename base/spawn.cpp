#include "base/spawn.hpp"

#include "base/failure.hpp"
#include "base/platform.hpp"
#include "base/socket.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace awagc {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (std::string& text : strings) pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

/// Appends what the stream has ready, and takes it out of the poll set at its end.
void drain(pollfd& stream, std::string& text) {
    constexpr std::size_t output_limit = 65536; // every program that we run answers in a line or two
    if (stream.fd < 0 || stream.revents == 0) return;
    std::array<char, 4096> buffer{};
    const std::size_t count = read_some(stream.fd, buffer.data(), buffer.size(), "a program's output");
    if (count == 0) stream.fd = -1;
    if (text.size() < output_limit) text.append(buffer.data(), count);
}

} // namespace

pid_t spawn(const std::vector<std::string>& command, const Environment& environment, Streams streams) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int number = 0;
    for (const int stream : {streams.input, streams.output, streams.errors}) {
        if (stream >= 0) posix_spawn_file_actions_adddup2(&actions, stream, number);
        if (stream < 0) posix_spawn_file_actions_addopen(&actions, number, "/dev/null", O_RDWR, 0);
        ++number;
    }
    posix_spawn_file_actions_addchdir_np(&actions, "/");
    const short close_others = close_descriptors_from(number, actions);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, static_cast<short>(POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF |
                                                             POSIX_SPAWN_SETSIGMASK | close_others));
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);

    std::vector<std::string> arguments = command;
    std::vector<std::string> variables;
    for (const auto& [name, value] : environment) variables.push_back(std::string(name).append("=").append(value));
    pid_t child = 0;
    const int error = ::posix_spawnp(&child, command.front().c_str(), &actions, &attributes,
                                     pointers_to(arguments).data(), pointers_to(variables).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw SystemFailure(error, "run", command.front());
    return child;
}

int wait_for(pid_t child) {
    int status = -1;
    while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

Finished run_program(const std::vector<std::string>& command, const Environment& environment,
                     std::chrono::seconds limit, const std::function<void()>& check) {
    auto [output, child_output] = socket_pair();
    auto [errors, child_errors] = socket_pair();
    const pid_t child = spawn(command, environment, {.output = child_output.get(), .errors = child_errors.get()});
    child_output = Fd();
    child_errors = Fd();

    Finished finished;
    std::array<pollfd, 2> streams{{{output.get(), POLLIN, 0}, {errors.get(), POLLIN, 0}}};
    const auto deadline = Stopwatch::now() + limit;
    try {
        for (int status = 0;;) {
            const bool reading = streams[0].fd >= 0 || streams[1].fd >= 0;
            if (!reading && ::waitpid(child, &status, WNOHANG) != 0) {
                finished.succeeded = status == 0;
                return finished;
            }
            check();
            if (Stopwatch::now() > deadline) {
                throw Failure(Exit::failed,
                              command.front() + " gave no answer in " + std::to_string(limit.count()) + " seconds");
            }
            if (::poll(streams.data(), streams.size(), reading ? 20 : 1) <= 0) continue;
            drain(streams[0], finished.output);
            drain(streams[1], finished.errors);
        }
    } catch (...) {
        ::kill(-child, SIGKILL);
        wait_for(child);
        throw;
    }
}

} // namespace awagc
