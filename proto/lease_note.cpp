#include "proto/lease_note.hpp"

#include "proto/failure.hpp"
#include "proto/fd.hpp"
#include "proto/json.hpp"

#include <fcntl.h>
#include <sys/stat.h>

namespace awagc {

std::optional<Build> build_of(const std::string& program) {
    struct stat status{};
    if (::stat(program.c_str(), &status) != 0) return std::nullopt;
#ifdef __APPLE__
    const timespec modified = status.st_mtimespec;
#else
    const timespec modified = status.st_mtim;
#endif
    return Build{.inode = status.st_ino, .modified = (modified.tv_sec * 1000) + (modified.tv_nsec / 1'000'000)};
}

std::string format_lease_note(const LeaseNote& note) {
    return dump_json({{"pid", note.pid},
                      {"socket", note.socket},
                      {"config", note.config},
                      {"program", note.program},
                      {"program_inode", note.build.inode},
                      {"program_modified_ms", note.build.modified},
                      {"schedule", note.schedule}}) +
           "\n";
}

std::optional<LeaseNote> read_lease_note(const std::string& path) {
    const Fd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file) return std::nullopt;
    try {
        const Json note = parse_json(read_all(file.get(), path));
        return LeaseNote{.pid = note.at("pid"),
                         .socket = note.at("socket"),
                         .config = note.at("config"),
                         .program = note.at("program"),
                         .build = {.inode = note.at("program_inode"), .modified = note.at("program_modified_ms")},
                         .schedule = note.at("schedule")};
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

} // namespace awagc
