#pragma once

#include "base/time.hpp"
#include "daemon/targets/awa/digest.hpp"
#include "daemon/targets/awa/invalid_record.hpp"

/// The store's small JSON files, from text to facts. Each reader throws `InvalidRecord`.
namespace awagc::awa {

/// A real record is a few KiB; a restore of very many named paths, or a long command line, makes a larger one.
constexpr std::size_t record_size_limit = 16 << 20;
constexpr std::size_t lock_size_limit = 64 << 10;

/// What a collector needs of a checkpoint, a run or a restore.
struct Summary {
    Time time;
    /// A run's stored output.
    std::uint64_t bytes = 0;
    /// How many lines the manifest must have.
    std::uint64_t record_count = 0;
    /// How many of a checkpoint's lines must be stored as blobs.
    std::uint64_t blob_count = 0;
    /// A run's cache key.
    Digest key{};
    /// A checkpoint's message, or a run's command.
    std::string description;
};

Summary parse_checkpoint(const std::string& text, std::string_view id);
Summary parse_run(const std::string& text, std::string_view id);
Summary parse_restore(const std::string& text, std::string_view id);
/// The id of the run that a key pointer names.
std::string parse_pointer(const std::string& text);

struct LockRecord {
    std::string operation;
    std::int64_t pid = 0;
    std::string hostname;
    Time created;
};

LockRecord parse_lock(const std::string& text);

} // namespace awagc::awa
