#include "base/fd.hpp"

#include "base/failure.hpp"

#include <array>
#include <cerrno>
#include <unistd.h>

namespace awagc {

Fd::~Fd() {
    if (raw_ >= 0) ::close(raw_);
}

std::size_t read_some(int fd, char* buffer, std::size_t size, std::string_view name) {
    for (;;) {
        const ssize_t count = ::read(fd, buffer, size);
        if (count >= 0) return static_cast<std::size_t>(count);
        if (errno != EINTR) throw SystemFailure(errno, "read", name);
    }
}

std::string read_all(int fd, std::string_view name) {
    std::string bytes;
    std::array<char, 4096> buffer{};
    while (const std::size_t count = read_some(fd, buffer.data(), buffer.size(), name)) {
        bytes.append(buffer.data(), count);
    }
    return bytes;
}

void write_all(int fd, std::string_view bytes, std::string_view name) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(fd, bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) throw SystemFailure(errno, "write to", name);
        if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
    }
}

} // namespace awagc
