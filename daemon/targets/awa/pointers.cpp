#include "daemon/targets/awa/pointers.hpp"

#include "base/text.hpp"
#include "daemon/targets/awa/digest.hpp"

#include <fmt/format.h>

namespace awagc::awa {
namespace {

constexpr std::size_t run_id_length = 32;
constexpr std::size_t key_length = 64;

} // namespace

std::string pointer_path(const std::string& key) {
    return fmt::format("runs/keys/blake3/{}/{}.json", key.substr(0, 2), key);
}

bool hold_pointer(const os::Dir& folder, const std::string& key, const std::string& run, const gc::UndoBatch& batch) {
    return is_hex(run, run_id_length) && finds_room([&] {
               folder.rename(name_of(pointer_path(key)), batch.folder(), fmt::format("{}.{}.pointer", run, key));
           });
}

std::vector<std::string> pointers_to_return(const gc::UndoBatch& batch) {
    std::vector<std::string> names;
    for (os::DirEntry& entry : batch.folder().list()) {
        const auto parts = split(entry.name, '.');
        if (parts.size() != 3 || !is_hex(parts[0], run_id_length) || !is_hex(parts[1], key_length)) continue;
        if (batch.base().stat(fmt::format("runs/entries/{}/{}", parts[0].substr(0, 2), parts[0])))
            names.push_back(std::move(entry.name));
    }
    return names;
}

void return_pointer(const gc::UndoBatch& batch, const std::string& name) {
    const std::string path = pointer_path(name.substr(run_id_length + 1, key_length));
    const os::Dir folder = batch.base().make_path(parent_of(path));
    folder.stat(name_of(path)) ? batch.folder().unlink(name) : batch.folder().rename(name, folder, name_of(path));
}

} // namespace awagc::awa
