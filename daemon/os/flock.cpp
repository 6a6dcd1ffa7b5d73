#include "daemon/os/flock.hpp"

#include "base/failure.hpp"

#include <cerrno>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace awagc::os {

Fd open_lock_file(const Dir& folder, const std::string& name) {
    constexpr int flags = O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
    Fd fd(::openat(folder.fd(), name.c_str(), flags | O_RDWR | O_CREAT, S_IRUSR | S_IWUSR));
    const int error = errno;
    if (!fd && error == EACCES) fd = Fd(::openat(folder.fd(), name.c_str(), flags | O_RDONLY));
    if (!fd) throw SystemFailure(error, "open", folder.path_of(name));
    return fd;
}

bool lock_within(int fd, const std::string& path, Duration patience, const Halt& halt) {
    const auto start = Stopwatch::now();
    for (Duration pause = std::chrono::milliseconds(1); ::flock(fd, LOCK_EX | LOCK_NB) != 0;) {
        if (errno != EWOULDBLOCK && errno != EINTR) throw SystemFailure(errno, "lock", path);
        const Duration left = patience - (Stopwatch::now() - start);
        if (left <= Duration::zero()) return false;
        halt.sleep(std::min(pause, left));
        pause = std::min<Duration>(pause * 2, std::chrono::milliseconds(20));
    }
    return true;
}

void annotate_lock(int fd, std::string_view text) {
    // Writing before truncating reuses the file's block, which a full disk would not give back.
    const ssize_t written = ::pwrite(fd, text.data(), text.size(), 0);
    [[maybe_unused]] const int ignored = ::ftruncate(fd, std::max<ssize_t>(written, 0));
}

} // namespace awagc::os
