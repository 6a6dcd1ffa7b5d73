#pragma once

#include "daemon/gc/undo_batch.hpp"
#include "daemon/targets/awa/digest.hpp"

namespace awagc::awa {

/// The blobs that records in the undo window refer to. They are kept in one file in the store's own folder, so that a
/// plan need not read a week of manifests. It may name too many, but never too few.
class NeededBlobs {
public:
    /// If the file cannot be read, or lacks a batch that has records, every blob is needed.
    static NeededBlobs read(const os::Dir& store);
    /// Adds the blobs that a batch's records need, unless they have been added. Only then is `digests` called.
    static void add(const gc::UndoBatch& batch, const std::function<std::vector<Digest>()>& digests);

    [[nodiscard]] bool contains(const Digest& digest) const;

private:
    struct Need {
        /// The digest's first bytes.
        std::uint64_t blob;
        /// The position in `batches_` of the last batch to need it. Any before that one may need it too.
        std::uint64_t batch;
        auto operator<=>(const Need&) const = default;
    };
    static NeededBlobs load(const os::Dir& store);

    // The file has the number of batches, the batches and the needs, in the machine's byte order.
    /// The numbers in their names, in the order in which they were added.
    std::vector<std::uint64_t> batches_;
    /// Sorted.
    std::vector<Need> needs_;
    bool is_complete_ = false;
};

} // namespace awagc::awa
