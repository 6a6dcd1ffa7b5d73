#pragma once

#include "base/environment.hpp"
#include "base/time.hpp"

#include <functional>
#include <sys/types.h>
#include <vector>

namespace awagc {

/// A child's standard descriptors; -1 is /dev/null.
struct Streams {
    int input = -1;
    int output = -1;
    int errors = -1;
};

/// Starts a program in `/` and in a session of its own, with no descriptors but its streams.
pid_t spawn(const std::vector<std::string>& command, const Environment& environment, Streams streams);

/// The child's exit code, or 1 if a signal ended it.
int wait_for(pid_t child);

struct Finished {
    bool succeeded = false;
    std::string output;
    std::string errors;
};

/// Runs a program to its end. It is killed, with its children, after `limit` or when `check` throws.
/// Throws a `Failure` if it cannot start or takes too long.
Finished run_program(
    const std::vector<std::string>& command, const Environment& environment, std::chrono::seconds limit,
    const std::function<void()>& check = [] {});

} // namespace awagc
