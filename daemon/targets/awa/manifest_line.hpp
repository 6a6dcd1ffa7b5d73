#pragma once

#include "daemon/targets/awa/digest.hpp"
#include "daemon/targets/awa/invalid_record.hpp"

namespace awagc::awa {

/// How many bytes after a line must be readable.
constexpr std::size_t line_padding = 64;

enum class Storage : std::uint8_t { none, hash_only, blob };

struct ManifestLine {
    /// Decoded. It lasts until this thread reads more JSON.
    std::string_view path;
    Storage storage = Storage::none;
    Digest digest{};
};

/// Makes every check that one line allows. Throws `InvalidRecord`.
ManifestLine parse_manifest_line(std::string_view line);

} // namespace awagc::awa
