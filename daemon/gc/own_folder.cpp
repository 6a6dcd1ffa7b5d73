#include "daemon/gc/own_folder.hpp"

#include "daemon/os/random.hpp"

#include <fmt/format.h>
#include <set>
#include <sys/stat.h>
#include <unistd.h>

namespace awagc::gc {
namespace {

constexpr std::string_view trash_prefix = ".awagc-trash-";

std::string mark_of(std::string_view name) { return fmt::format("-{:016x}", std::hash<std::string_view>()(name)); }

std::set<std::string>& ignore_files() {
    static std::set<std::string> names{".gitignore"};
    return names;
}

os::Dir checked(os::Dir folder) {
    const os::Stat stat = folder.stat();
    if (stat.owner != ::geteuid() || stat.mount_root) {
        throw Failure(Exit::failed, folder.path() + " is not this user's own folder; move it away");
    }
    return folder;
}

os::Dir make_own_folder(const os::Dir& base) { return checked(base.make_child(own_folder_name(base.stat()))); }

bool is_in_use(const os::DirEntry& entry) {
    return entry.type == os::FileType::folder || entry.name.starts_with(pins_name);
}

} // namespace

std::string own_folder_name(const os::Stat& base) {
    const bool is_shared = base.owner != ::geteuid() || (base.permissions & S_IWOTH) != 0;
    return is_shared ? ".awagc-" + std::to_string(::geteuid()) : ".awagc";
}

std::string new_trash_name() { return std::string(trash_prefix) + os::random_token(); }

std::string new_trash_name_for(std::string_view name) { return new_trash_name() + mark_of(name); }

bool is_trash_of(std::string_view trash, std::string_view name) { return trash.ends_with(mark_of(name)); }

bool is_trash(std::string_view name) { return name.starts_with(trash_prefix); }

std::optional<os::Dir> open_own_folder(const os::Dir& base) {
    auto folder = base.child(own_folder_name(base.stat()));
    return folder ? std::optional(checked(std::move(*folder))) : std::nullopt;
}

os::Dir make_trash_folder(const os::Dir& base) {
    return os::again_if_removed([&] { return make_own_folder(base).make_child(new_trash_name()); });
}

os::Dir lock_own_folder(const os::Dir& base) {
    return os::again_if_removed([&] {
        os::Dir folder = make_own_folder(base);
        folder.lock();
        for (const std::string& name : ignore_files()) {
            if (folder.stat(name)) continue;
            folder.replace_file(name, "*\n");
            base.sync();
        }
        return folder;
    });
}

void name_ignore_file(std::string_view name) { ignore_files().emplace(name); }

void drop_own_folder_if_unused(const os::Dir& base) {
    const auto folder = open_own_folder(base);
    // Locking one that is in use could turn away the job that is about to finish with it and remove it.
    if (!folder || std::ranges::any_of(folder->list(), is_in_use) || !folder->try_lock()) return;
    const auto entries = folder->list();
    if (std::ranges::any_of(entries, is_in_use)) return;
    for (const os::DirEntry& entry : entries) folder->unlink(entry.name);
    try {
        base.remove_folder(name_of(folder->path()));
    } catch (const SystemFailure& failure) {
        if (failure.code() != ENOTEMPTY) throw; // else another target has just begun to use it
    }
}

} // namespace awagc::gc
