#include "proto/lease_note.hpp"

#include "base/codec.hpp"
#include "base/failure.hpp"
#include "base/fd.hpp"

#include <fcntl.h>
#include <filesystem>
#include <sys/stat.h>

namespace awagc {

std::optional<Build> build_of(const std::string& program) {
    struct stat status{};
    if (::stat(program.c_str(), &status) != 0) return std::nullopt;
    std::error_code error;
    const auto modified = std::chrono::file_clock::to_sys(std::filesystem::last_write_time(program, error));
    if (error) return std::nullopt;
    return Build{status.st_ino, static_cast<std::int64_t>(modified.time_since_epoch() / std::chrono::milliseconds(1))};
}

std::string format_lease_note(const LeaseNote& note) { return dump_json(encode(note)) + '\n'; }

std::optional<LeaseNote> read_lease_note(const std::string& path) {
    const Fd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file) return std::nullopt;
    try {
        return decode<LeaseNote>(parse_json(read_all(file.get(), path)));
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

} // namespace awagc
