#pragma once

#include <cstdint>

#include "base/fields.hpp"
#include <optional>
#include <string>

namespace awagc {

/// Tells one build of a program from another.
struct Build {
    std::uint64_t program_inode = 0;
    std::int64_t program_modified_ms = 0;
    AWAGC_PART(program_inode, program_modified_ms)
    bool operator==(const Build&) const = default;
};

std::optional<Build> build_of(const std::string& program);

/// What the daemon writes into its lease file, so that a client can find it and tell whether it is out of date.
struct LeaseNote {
    std::int64_t pid = 0;
    std::string socket;
    std::string config;
    std::string program;
    Build build;
    /// Its `--schedule`, which must outlast an upgrade.
    std::string schedule;
    AWAGC_FIELDS(pid, socket, config, program, build, schedule)
};

std::string format_lease_note(const LeaseNote& note);
/// Nothing if the file is absent or is being written.
std::optional<LeaseNote> read_lease_note(const std::string& path);

} // namespace awagc
