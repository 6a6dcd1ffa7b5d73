#pragma once

#include "base/fd.hpp"
#include "daemon/os/stat.hpp"

#include <optional>
#include <string>

namespace awagc::os {

/// A regular file, open for reading.
class File {
public:
    /// Nothing if it is absent. A folder, FIFO or device is refused without waiting on it.
    static std::optional<File> open_at(int folder, const std::string& name, std::string path, Links links);
    /// Opens a file that the user named, so through symlinks.
    static std::optional<File> open(const std::string& path);

    [[nodiscard]] const Stat& stat() const { return stat_; }
    [[nodiscard]] const std::string& path() const { return path_; }
    /// Returns 0 at the end.
    std::size_t read(char* buffer, std::size_t size) const { return read_some(fd_.get(), buffer, size, path_); }
    /// Refuses a file larger than `limit` bytes.
    [[nodiscard]] std::string contents(std::size_t limit) const;

private:
    File(Fd fd, std::string path, const Stat& stat) : fd_(std::move(fd)), path_(std::move(path)), stat_(stat) {}

    Fd fd_;
    std::string path_;
    Stat stat_;
};

} // namespace awagc::os
