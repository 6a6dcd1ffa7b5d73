#include "daemon/targets/awa/blobs.hpp"

#include "daemon/os/threads.hpp"

#include <algorithm>

namespace awagc::awa {
namespace {

using os::FileType;

/// Makes `folders` those that `parent` holds, keeping what is known of each. Returns whether it holds anything else.
template <class Folder>
bool relist(const os::Dir& parent, std::vector<Folder>& folders) {
    auto entries = parent.list();
    const bool has_stranger = 0 < std::erase_if(entries, [](const os::DirEntry& entry) {
                                  return entry.type != FileType::folder || !is_hex(entry.name, 2);
                              });
    std::ranges::sort(entries, {}, &os::DirEntry::name);
    std::vector<Folder> listed(entries.size());
    for (std::size_t index = 0; index < entries.size(); ++index) {
        const std::array digits{entries[index].name[0], entries[index].name[1]};
        const auto known = std::ranges::lower_bound(folders, digits, {}, &Folder::digits);
        if (known != folders.end() && known->digits == digits) listed[index] = std::move(*known);
        listed[index].digits = digits;
    }
    folders = std::move(listed);
    return has_stranger;
}

/// Records a folder's stamp before its listing is read, and trusts it only once that is complete.
void read_folder(const os::Stat& stat, Time began, BlobFolder& folder, const std::function<bool()>& read) {
    folder.settled = false;
    folder.stamp = stat.stamp();
    folder.disk_bytes = stat.disk_bytes();
    folder.has_stranger = read() || stat.mount_root;
    folder.settled = stat.settled(began);
}

bool list_blobs(const os::Dir& folder, const std::string& prefix, DigestTable& digests, std::vector<Blob>& blobs) {
    bool has_stranger = false;
    for (const os::DirEntry& entry : folder.list()) {
        const auto digest = entry.name.starts_with(prefix) ? digest_from_hex(entry.name) : std::nullopt;
        const auto stat = digest ? folder.stat(entry.name) : std::nullopt;
        const bool is_blob = digest && stat && stat->type == FileType::regular;
        has_stranger |= !is_blob || stat->mount_root;
        if (is_blob)
            blobs.push_back({*digest, digests.number(*digest), stat->size, stat->disk_bytes(), stat->arrived()});
    }
    std::ranges::sort(blobs, {}, &Blob::digest);
    return has_stranger;
}

void refresh_leaf(const os::Dir& parent, const Shard& shard, Time began, DigestTable& digests, Leaf& leaf) {
    if (leaf.settled) {
        const auto stat = parent.stat(leaf.name());
        if (stat && stat->stamp() == leaf.stamp) return;
    }
    leaf.settled = false;
    leaf.blobs.clear();
    if (const auto folder = parent.child(leaf.name())) {
        read_folder(folder->stat(), began, leaf,
                    [&] { return list_blobs(*folder, shard.name() + leaf.name(), digests, leaf.blobs); });
    }
}

void refresh_shard(const os::Dir& parent, DigestTable& digests, Shard& shard) {
    const Time began = wall_clock();
    const auto folder = parent.child(shard.name());
    if (!folder) {
        shard.settled = false;
        return shard.leaves.clear();
    }
    if (const os::Stat stat = folder->stat(); !shard.settled || stat.stamp() != shard.stamp) {
        read_folder(stat, began, shard, [&] { return relist(*folder, shard.leaves); });
    }
    for (Leaf& leaf : shard.leaves) refresh_leaf(*folder, shard, began, digests, leaf);
}

} // namespace

void BlobTree::refresh(const os::Dir& store, DigestTable& digests, const gc::Job& job) {
    // Mounted blobs may be another store's too.
    const auto above = store.descend_within(parent_of(blobs_home));
    const auto stat = above ? above->stat(name_of(blobs_home)) : std::nullopt;
    const auto top = stat && stat->type == FileType::folder ? above->descend_within(name_of(blobs_home)) : std::nullopt;
    if (!top) return shards.clear();
    relist(*top, shards);
    job.for_each("listing blobs", shards.size(), os::threads_for(shards.size(), 32),
                 [&](std::size_t index, unsigned) { refresh_shard(*top, digests, shards[index]); });
}

std::size_t BlobTree::count() const {
    std::size_t total = 0;
    for (const Shard& shard : shards) {
        for (const Leaf& leaf : shard.leaves) total += leaf.blobs.size();
    }
    return total;
}

std::size_t BlobTree::bytes() const {
    constexpr std::size_t allocation_overhead = 32;
    std::size_t total = count() * sizeof(Blob);
    for (const Shard& shard : shards)
        total += sizeof shard + (shard.leaves.size() * (sizeof(Leaf) + allocation_overhead));
    return total;
}

void append_blob_path(std::string& out, const Digest& digest) {
    const std::size_t at = out.size();
    out += "/../../";
    append_hex(out, digest);
    out.replace(at + 1, 2, out, at + 7, 2).replace(at + 4, 2, out, at + 9, 2);
}

bool is_stored(const os::Dir& store, const Digest& digest) {
    std::string path(blobs_home);
    append_blob_path(path, digest);
    try {
        const auto leaf = store.descend(parent_of(path));
        const auto stat = leaf ? leaf->stat(name_of(path)) : std::nullopt;
        return stat && stat->type == FileType::regular;
    } catch (const Failure&) {
        return false;
    }
}

} // namespace awagc::awa
