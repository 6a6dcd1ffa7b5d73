#pragma once

#include "daemon/gc/undo_batch.hpp"
#include "daemon/targets/awa/digest.hpp"

#include <unordered_map>

namespace awagc::awa {

/// The blobs that wait in the undo window. A sweep moved each alone, or with its whole leaf or shard.
class HeldBlobs {
public:
    /// Lists a batch's. The batch must outlive this.
    void add(gc::UndoBatch& batch, const os::Halt& halt);
    [[nodiscard]] bool contains(const Digest& digest) const { return places_.contains(digest); }
    /// Moves one into the store, if it is held.
    void put_back(const Digest& digest);
    /// Moves all of a batch's into the store, by whole folders where the store lacks those. One that the store has
    /// again is dropped.
    void put_all_back(const gc::UndoBatch& batch, const os::Halt& halt);

private:
    struct Folder {
        gc::UndoBatch* batch;
        /// Below the batch's folder.
        std::string relative;
    };
    struct Place {
        std::uint32_t folder;
        /// Whether it was moved alone, and so has a longer name.
        bool is_alone;
    };
    void add(gc::UndoBatch& batch, const os::Dir& folder, const os::Halt& halt);

    std::vector<Folder> folders_;
    std::unordered_map<Digest, Place, decltype(&hash_of)> places_{0, hash_of};
};

} // namespace awagc::awa
