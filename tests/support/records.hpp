#pragma once

#include "base/time.hpp"

#include <fmt/format.h>

/// The text of awa's records.
namespace awagc::test {

/// Neighbouring numbers share their folders.
inline std::string digest_of(int number) { return fmt::format("{:02x}{:02x}{:060x}", number / 4, number / 2, number); }

inline std::string manifest_line(std::string_view path, int blob) {
    return fmt::format(R"({{"entry":{{"path":"{}","kind":"file","content_hash":"blake3:{}","content_storage":"blob",)"
                       R"("size":1,"mode":33188,"mtime_ns":1,"ctime_ns":1,"dev":1,"ino":1,"nlink":1}}}})"
                       "\n",
                       path, digest_of(blob));
}

inline std::string checkpoint_header(std::string_view id, Time time, std::size_t files) {
    return fmt::format(R"({{"schema_version":1,"id":"{0}","created_at":"{1}","scan_config_hash":"blake3:{2}",)"
                       R"("checkpoint_policy_hash":"blake3:{2}","tree_hash":"blake3:{2}","trust_mode":"normal",)"
                       R"("stats":{{"files":{3},"blobs":{3}}},"record_count":{3}}})",
                       id, format_rfc3339(time), digest_of(0), files);
}

inline std::string run_meta(std::string_view id, Time time) {
    return fmt::format(R"({{"schema_version":1,"id":"{0}","key":"blake3:{2}","started_at":"{1}","finished_at":"{1}",)"
                       R"("duration_ms":0,"stdout":{{"stored_bytes":1}},"stderr":{{"stored_bytes":0}}}})",
                       id, format_rfc3339(time), digest_of(0));
}

inline std::string restore_meta(std::string_view id, Time time, std::size_t files) {
    return fmt::format(
        R"({{"schema_version":1,"id":"{0}","created_at":"{1}","scan_config_hash":"blake3:{2}","manifest":)"
        R"({{"file":"before.manifest.jsonl","tree_hash":"blake3:{2}","record_count":{3}}}}})",
        id, format_rfc3339(time), digest_of(0), files);
}

} // namespace awagc::test
