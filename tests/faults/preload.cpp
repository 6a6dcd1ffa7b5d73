// Preloaded into awagcd, this interferes with one chosen system call.
//
//   FAULT_UNDER  only calls about files below this folder count
//   FAULT_CALLS  "mutating" or "reading"
//   FAULT_LOG    a file that gets a line for each call that counts
//   FAULT_AT     the number of the call, from 1
//   FAULT_DO     "kill", an errno to fail with, or a shell command to run before the call

#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <dlfcn.h>
#include <string>
#include <sys/syscall.h>
#include <unistd.h>

namespace {

constexpr int current_folder = -100; // <fcntl.h> would declare the functions below differently

std::string setting(const char* name) {
    const char* value = std::getenv(name); // NOLINT(concurrency-mt-unsafe)
    return value == nullptr ? "" : value;
}

std::string path_of(int folder, const char* name) {
    if (*name == '/' || folder == current_folder) return name;
    std::array<char, PATH_MAX> path{};
    const ssize_t length = ::readlink(("/proc/self/fd/" + std::to_string(folder)).c_str(), path.data(), path.size());
    return length < 0 ? "" : std::string(path.data(), static_cast<std::size_t>(length)) + '/' + name;
}

/// Returns true if the call must fail, with errno set.
bool interfere(const char* kind, const char* call, int folder, const char* name) {
    static std::atomic<int> count = 0;
    if (setting("FAULT_CALLS") != kind || std::string(program_invocation_short_name) != "awagcd") return false;
    const std::string path = path_of(folder, name);
    if (!path.starts_with(setting("FAULT_UNDER"))) return false;

    constexpr int append = 02002101; // O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC
    const std::string line = std::string(call) + ' ' + path + '\n';
    const long log = ::syscall(SYS_openat, current_folder, setting("FAULT_LOG").c_str(), append, 0600);
    ::syscall(SYS_write, log, line.data(), line.size());
    ::syscall(SYS_close, log);

    if (std::to_string(++count) != setting("FAULT_AT")) return false;
    const std::string action = setting("FAULT_DO");
    if (action == "kill") ::kill(::getpid(), SIGKILL);
    if (action.find_first_not_of("0123456789") != std::string::npos) {
        return std::system(action.c_str()) != 0; // NOLINT(cert-env33-c, *-command-processor, concurrency-mt-unsafe)
    }
    errno = std::stoi(action);
    return true;
}

template <class Result, class... Arguments>
Result pass_on(bool fails, const char* call, Arguments... arguments) {
    return fails ? -1 : reinterpret_cast<Result (*)(Arguments...)>(::dlsym(RTLD_NEXT, call))(arguments...);
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
#define WRAP(kind, Result, call, parameters, folder, name, ...)                                                        \
    extern "C" Result wrapped_##call parameters __asm__(#call);                                                        \
    Result wrapped_##call parameters {                                                                                 \
        return pass_on<Result>(interfere(#kind, #call, folder, name), #call, __VA_ARGS__);                             \
    }

WRAP(mutating, int, renameat, (int at, const char* name, int to, const char* other), at, name, at, name, to, other)
WRAP(mutating, int, renameat2, (int at, const char* name, int to, const char* other, unsigned flags), at, name, at,
     name, to, other, flags)
WRAP(mutating, int, unlinkat, (int at, const char* name, int flags), at, name, at, name, flags)
WRAP(mutating, int, unlink, (const char* name), current_folder, name, name)
WRAP(mutating, int, mkdirat, (int at, const char* name, mode_t mode), at, name, at, name, mode)
WRAP(mutating, int, fchmod, (int fd, mode_t mode), fd, "", fd, mode)
WRAP(mutating, int, fsync, (int fd), fd, "", fd)
WRAP(mutating, int, fdatasync, (int fd), fd, "", fd)
WRAP(mutating, int, ftruncate64, (int fd, off64_t size), fd, "", fd, size)
WRAP(mutating, ssize_t, pwrite64, (int fd, const void* data, size_t size, off64_t at), fd, "", fd, data, size, at)

WRAP(reading, int, open64, (const char* name, int flags, mode_t mode), current_folder, name, name, flags, mode)
WRAP(reading, int, openat64, (int at, const char* name, int flags, mode_t mode), at, name, at, name, flags, mode)
WRAP(reading, int, statx, (int at, const char* name, int flags, unsigned mask, void* out), at, name, at, name, flags,
     mask, out)
WRAP(reading, ssize_t, getdents64, (int fd, void* out, size_t size), fd, "", fd, out, size)
WRAP(reading, ssize_t, read, (int fd, void* out, size_t size), fd, "", fd, out, size)
WRAP(reading, ssize_t, pread64, (int fd, void* out, size_t size, off64_t at), fd, "", fd, out, size, at)
// NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
