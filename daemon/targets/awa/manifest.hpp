#pragma once

#include "daemon/os/halt.hpp"
#include "daemon/targets/awa/manifest_line.hpp"

#include <functional>
#include <vector>

namespace awagc::awa {

/// Fifty times the longest line seen in a real store.
constexpr std::size_t manifest_line_limit = 1 << 20;

/// Fills a buffer with a file's next bytes, and returns 0 at its end.
using Source = std::function<std::size_t(char*, std::size_t)>;

/// What a manifest holds, up to its first bad line.
struct Manifest {
    std::vector<DigestId> blobs;
    std::uint64_t lines = 0;
    std::uint64_t hash_only_files = 0;
    std::optional<std::string> damage;
};

/// Reads manifests one after another. Neighbours share nearly all their lines, so it parses only those whose
/// 128-bit hash differs from that of the line expected from the last manifest.
class ManifestReader {
public:
    explicit ManifestReader(DigestTable& digests) : digests_(digests) {}

    Manifest read(const Source& source, const os::Halt& halt);
    [[nodiscard]] std::size_t bytes() const;

private:
    struct KnownLine {
        std::array<std::uint64_t, 2> hash;
        std::uint32_t length; ///< With the newline.
        DigestId digest;
        std::uint32_t path_at;
        std::uint32_t path_length;
        Storage storage;
    };
    struct Lines {
        std::vector<KnownLine> lines;
        std::string paths;
        [[nodiscard]] std::string_view path(const KnownLine& line) const {
            return std::string_view(paths).substr(line.path_at, line.path_length);
        }
    };

    std::size_t take_expected(std::string_view text);
    void take_new(std::string_view text);
    void append(KnownLine line, std::string_view path);
    void check_order(std::string_view path) const;

    DigestTable& digests_;
    Lines previous_;
    Lines current_;
    /// The line of `previous_` that should come next.
    std::size_t expected_ = 0;
    /// Whether the last line taken was the one before that, so that their order is already checked.
    bool in_step_ = false;
};

/// The path of the first file that a manifest stores as that blob, or nothing much.
std::string file_stored_as(const Digest& digest, const Source& source, const os::Halt& halt);

} // namespace awagc::awa
