#include "daemon/targets/awa/held_blobs.hpp"

#include "daemon/targets/awa/blobs.hpp"

namespace awagc::awa {
namespace {

/// What a held file or folder was called in the store.
std::string own_name(const std::string& held) { return held.substr(held.find('-') + 1); }

void merge_into(const os::Dir& to, const os::Dir& from, const os::DirEntry& entry, const os::Halt& halt) {
    halt.check();
    const std::string name = own_name(entry.name);
    const auto present = to.stat(name);
    if (!present) return from.rename(entry.name, to, name);
    const auto folder = entry.type == os::FileType::folder ? from.child(entry.name) : std::nullopt;
    if (!folder && present->type != entry.type)
        throw Failure(Exit::damaged, to.path_of(name) + " is in the way of a blob");
    if (!folder) return from.unlink(entry.name);
    const os::Dir destination = to.make_child(name);
    for (const os::DirEntry& below : folder->list()) merge_into(destination, *folder, below, halt);
    from.remove_folder(entry.name);
}

/// The folder below `blobs_home` that a held file or folder came from. Nothing if its name is not one that we give.
std::optional<std::string> origin_of(const os::DirEntry& entry) {
    const std::string name = own_name(entry.name);
    const std::string above = entry.name.substr(0, entry.name.find('-'));
    if (entry.type == os::FileType::regular && digest_from_hex(name)) return join(name.substr(0, 2), name.substr(2, 2));
    if (entry.type != os::FileType::folder || !is_hex(name, 2)) return std::nullopt;
    return is_hex(above, 2) ? above : "";
}

} // namespace

void HeldBlobs::add(gc::UndoBatch& batch, const os::Halt& halt) {
    if (const auto bins = batch.folder().child(gc::UndoBatch::bulk_folder)) add(batch, *bins, halt);
}

void HeldBlobs::add(gc::UndoBatch& batch, const os::Dir& folder, const os::Halt& halt) {
    halt.check();
    const auto number = static_cast<std::uint32_t>(folders_.size());
    folders_.push_back({&batch, relative_to(folder.path(), batch.folder().path())});
    const bool is_leaf = std::ranges::count(folders_.back().relative, '/') == 3; // bulk/bin/shard/leaf
    for (const auto& [name, type] : folder.list()) {
        const auto digest = type == os::FileType::regular ? digest_from_hex(own_name(name)) : std::nullopt;
        if (digest) places_.try_emplace(*digest, Place{number, own_name(name) != name});
        if (const auto below = type == os::FileType::folder && !is_leaf ? folder.child(name) : std::nullopt)
            add(batch, *below, halt);
    }
}

void HeldBlobs::put_back(const Digest& digest) {
    const auto found = places_.find(digest);
    if (found == places_.end()) return;
    const auto& [batch, relative] = folders_[found->second.folder];
    const auto folder = batch->folder().descend(relative);
    if (!folder) throw SystemFailure(ENOENT, "open", batch->folder().path_of(relative));
    std::string path(blobs_home);
    append_blob_path(path, digest);
    const std::string name = (found->second.is_alone ? name_of(parent_of(path)) + '-' : "") + name_of(path);
    batch->reopen();
    merge_into(batch->base().make_path(parent_of(path)), *folder, {name, os::FileType::regular}, os::Halt());
    places_.erase(found);
}

void HeldBlobs::put_all_back(const gc::UndoBatch& batch, const os::Halt& halt) {
    const auto bins = batch.folder().child(gc::UndoBatch::bulk_folder);
    if (!bins) return;
    const os::Dir top = batch.base().make_path(blobs_home);
    for (const os::DirEntry& name : bins->list()) {
        const os::Dir bin = bins->make_child(name.name);
        for (const os::DirEntry& entry : bin.list()) {
            if (const auto origin = origin_of(entry)) merge_into(top.make_path(*origin), bin, entry, halt);
        }
    }
    std::erase_if(places_, [&](const auto& held) { return folders_[held.second.folder].batch == &batch; });
}

} // namespace awagc::awa
