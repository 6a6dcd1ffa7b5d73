#pragma once

#include "daemon/gc/job.hpp"
#include "daemon/os/dir.hpp"
#include "daemon/targets/awa/digest.hpp"

namespace awagc::awa {

constexpr std::string_view blobs_home = "store/blobs/blake3";

struct Blob {
    Digest digest;
    DigestId id;
    std::uint64_t bytes;
    std::uint64_t disk_bytes;
    Time arrived;
};

/// One of the two levels of folders above a blob.
struct BlobFolder {
    std::array<char, 2> digits{};
    /// It holds something that is no blob of this store, so it never goes whole.
    bool has_stranger = false;
    /// Whether its listing may be reused while `stamp` stays the same.
    bool settled = false;
    os::Stamp stamp;
    std::uint64_t disk_bytes = 0;

    [[nodiscard]] std::string name() const { return {digits.data(), digits.size()}; }
};

struct Leaf : BlobFolder {
    std::vector<Blob> blobs;
};

struct Shard : BlobFolder {
    std::vector<Leaf> leaves;
};

/// The store's blobs, in the order of their digests.
struct BlobTree {
    std::vector<Shard> shards;

    /// Lists the folders that have changed. Throws a `Failure` if any cannot be read.
    void refresh(const os::Dir& store, DigestTable& digests, const gc::Job& job);
    [[nodiscard]] std::size_t count() const;
    [[nodiscard]] std::size_t bytes() const;

    template <class Visit>
    void each(Visit visit) const {
        for (const Shard& shard : shards) {
            for (const Leaf& leaf : shard.leaves) {
                for (const Blob& blob : leaf.blobs) visit(blob);
            }
        }
    }
};

/// Appends "/ab/cd/abcd…".
void append_blob_path(std::string& out, const Digest& digest);
/// Looks for one blob, without the listing.
bool is_stored(const os::Dir& store, const Digest& digest);

} // namespace awagc::awa
