#include "daemon/os/git.hpp"

#include "base/failure.hpp"
#include "base/spawn.hpp"
#include "base/text.hpp"

namespace awagc::os {
namespace {

/// Both questions take git milliseconds; this allows for a cold disk.
constexpr std::chrono::seconds git_patience{5};

std::string ask_git(const std::string& folder, std::vector<std::string> command, const Halt& halt) {
    Environment environment = process_environment();
    std::erase_if(environment, [](const auto& variable) { return variable.first.starts_with("GIT_"); });
    command.insert(command.begin(), {"git", "-C", folder});
    const Finished git = run_program(command, environment, git_patience, [&] { halt.check(); });
    if (!git.succeeded) throw Failure(Exit::failed, "git failed: " + git.errors.substr(0, git.errors.find('\n')));
    return std::string(trim(git.output));
}

} // namespace

Time head_commit_time(const std::string& folder, const Halt& halt) {
    if (ask_git(folder, {"rev-parse", "--is-inside-work-tree"}, halt) != "true") {
        throw Failure(Exit::failed, folder + " is not in a git worktree");
    }
    const std::string line = ask_git(folder, {"rev-list", "--max-count=1", "--timestamp", "HEAD", "--"}, halt);
    const auto seconds = whole_number(line.substr(0, line.find(' ')));
    if (!seconds) throw Failure(Exit::failed, "git gave no time for HEAD");
    return time_from_epoch(*seconds);
}

} // namespace awagc::os
