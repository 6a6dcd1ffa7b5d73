#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace awagc {

/// The exit codes of both programs.
enum class Exit : std::uint8_t {
    ok = 0,
    failed = 1,
    usage = 2,
    not_found = 3,
    bad_config = 4,
    damaged = 5,
    lease_timeout = 6,
    interrupted = 130,
};

/// The code that stands for both when one command covers several targets.
Exit worse(Exit one, Exit other);

/// Ends a job. The message says what happened, to which path, and what to do next.
class Failure : public std::runtime_error {
public:
    Failure(Exit exit, const std::string& message) : std::runtime_error(message), exit_(exit) {}
    [[nodiscard]] Exit exit() const { return exit_; }

private:
    Exit exit_;
};

/// A `Failure`'s own, and `failed` for anything else.
Exit exit_of(const std::exception& problem);

/// A system call failed: "cannot <verb> <path>: <errno in words>".
class SystemFailure : public Failure {
public:
    SystemFailure(int code, std::string_view verb, std::string_view path);
    [[nodiscard]] int code() const { return code_; }
    [[nodiscard]] bool disk_full() const;

private:
    int code_;
};

/// Runs `step`, and returns false if the disk was too full for it.
template <class Step>
bool finds_room(Step step) {
    try {
        step();
        return true;
    } catch (const SystemFailure& failure) {
        if (!failure.disk_full()) throw;
        return false;
    }
}

} // namespace awagc
