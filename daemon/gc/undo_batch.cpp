#include "daemon/gc/undo_batch.hpp"

#include "base/codec.hpp"
#include "base/text.hpp"
#include "daemon/gc/own_folder.hpp"
#include "daemon/os/random.hpp"
#include "daemon/os/remove.hpp"
#include "daemon/os/survey.hpp"

#include <atomic>
#include <set>
#include <unistd.h>

namespace awagc::gc {
namespace {

constexpr const char* header_name = "sweep.json";

constexpr std::size_t index_size_limit = 1 << 30;
/// A batch that is being discarded. Its attachments go before its record of them does.
constexpr std::string_view ended_prefix = "ended-";
/// A batch that is being made. Its maker has the lock on the own folder.
constexpr std::string_view draft_prefix = "new-";

bool is_leftover(const os::DirEntry& entry) {
    return entry.name.starts_with(ended_prefix) || entry.name.starts_with(draft_prefix);
}

std::string lines_of(const std::vector<WaitingItem>& items) {
    std::string text;
    for (const WaitingItem& item : items) text += dump_json(encode(item)) + '\n';
    return text;
}

/// A batch can come with a cloned repository, so its paths are not trusted to stay in the base.
bool stays_within(const WaitingItem& item) {
    const auto is_plain = [](const std::string& path) {
        return !path.empty() && !path.starts_with('/') && normal(path) == path && !(path + '/').starts_with("../") &&
               path != ".";
    };
    return is_plain(item.slot) && name_of(item.slot) == item.slot && is_plain(item.path.value_or("copy"));
}

std::vector<WaitingItem> items_in(const os::Dir& batch) {
    const auto file = batch.file(UndoBatch::items_name);
    const std::string text = file ? file->contents(index_size_limit) : "";
    std::vector<WaitingItem> items;
    // A last line without its newline was being written at a kill, so its item had not moved.
    for (const std::string& line : split(std::string_view(text).substr(0, text.rfind('\n') + 1), '\n')) {
        try {
            if (stays_within(items.emplace_back(decode<WaitingItem>(parse_json(line))))) continue;
        } catch (const Failure&) { // NOLINT(bugprone-empty-catch): reported just below
        }
        throw Failure(Exit::damaged, batch.path_of(UndoBatch::items_name) + " is damaged");
    }
    return items;
}

std::string attachment_place(std::string_view batch_token, const WaitingItem::Attachment& attachment) {
    const std::string folder = join(parent_of(parent_of(attachment.origin)), UndoBatch::attachments_folder);
    return join(folder, std::string(batch_token) + '-' + name_of(attachment.origin));
}

void free_ended(const os::Dir& own, const std::string& name, const os::Halt& halt) {
    const auto folder = own.child(name);
    std::vector<WaitingItem> items;
    try {
        if (folder) items = items_in(*folder);
    } catch (const Failure& failure) {
        if (failure.exit() != Exit::damaged) throw;
    }
    for (const WaitingItem& item : items) {
        for (const auto& attachment : item.attachments.value_or(std::vector<WaitingItem::Attachment>())) {
            const std::string place = attachment_place(name.substr(ended_prefix.size()), attachment);
            const auto holder = os::Dir::open(parent_of(place));
            if (!holder) continue;
            os::remove_tree(*holder, {name_of(place), os::FileType::folder}, halt);
            ::rmdir(holder->path().c_str()); // unless another batch uses it
        }
    }
    os::remove_tree_together(own, {name, os::FileType::folder}, halt);
}

} // namespace

UndoBatch UndoBatch::create(const os::Dir& base, BatchHeader header) {
    if (is_within(base.path(), header.root)) header.base = relative_to(base.path(), header.root);
    const os::Dir own = lock_own_folder(base);
    // It gets its name once it has its header, since other targets may be looking at this base.
    const std::string token = os::random_token();
    const std::string draft = std::string(draft_prefix) + token;
    const os::Dir folder = own.make_child(draft);
    folder.lock();
    folder.replace_file(header_name, dump_json(encode(header)) + '\n');
    const std::string finished = std::string(batch_prefix) + token;
    own.rename(draft, own, finished);
    own.sync();
    UndoBatch batch(base.again(), folder.renamed(own.path_of(finished)));
    batch.header_ = std::move(header);
    return batch;
}

std::vector<std::string> UndoBatch::names_in(const os::Dir& base) {
    std::vector<std::string> names;
    if (const auto own = open_own_folder(base)) {
        for (os::DirEntry& entry : own->list()) {
            if (entry.name.starts_with(batch_prefix)) names.push_back(std::move(entry.name));
        }
    }
    return names;
}

std::optional<UndoBatch> UndoBatch::open(const os::Dir& base, const std::string& name) {
    const auto own = open_own_folder(base);
    auto folder = own ? own->child(name) : std::nullopt;
    if (!folder) return std::nullopt;
    UndoBatch batch(base.again(), std::move(*folder));
    batch.read_header();
    return batch;
}

void UndoBatch::read_header() {
    const auto file = folder_.file(header_name);
    const std::string text = file ? file->contents(index_size_limit) : "";
    try {
        header_ = decode<BatchHeader>(parse_json(text));
    } catch (const Failure&) {
        throw Failure(Exit::damaged,
                      folder_.path_of(header_name) + " is missing or damaged, so that folder is left alone");
    }
    if (header_.version > BatchHeader::known_version)
        throw Failure(Exit::damaged, folder_.path() + " needs a newer awagc");
    const std::string& here = base_.path();
    if (header_.base && here.ends_with('/' + *header_.base))
        header_.root = normal(here.substr(0, here.size() - header_.base->size()));
}

bool UndoBatch::claim() {
    if (!folder_.try_lock() || !os::stat_path(folder_.path())) return false;
    read_header();
    return true;
}

std::string UndoBatch::place_of(const WaitingItem::Attachment& attachment) const {
    return attachment_place(name().substr(batch_prefix.size()), attachment);
}

void UndoBatch::write_header() const { folder_.replace_file(header_name, dump_json(encode(header_)) + '\n'); }

void UndoBatch::record(const std::vector<WaitingItem>& items) const {
    if (!items.empty()) folder_.append_to_file(items_name, lines_of(items));
}

std::vector<WaitingItem> UndoBatch::recorded() const { return items_in(folder_); }

std::vector<WaitingItem> UndoBatch::items() const {
    std::set<std::string, std::less<>> slots;
    for (os::DirEntry& entry : folder_.list()) slots.insert(std::move(entry.name));
    auto items = recorded();
    std::erase_if(items, [&](const WaitingItem& item) { return !slots.contains(item.slot); });
    return items;
}

void UndoBatch::keep_copies(const std::function<bool(const WaitingItem&)>& waits) const {
    auto items = recorded();
    if (std::erase_if(items, [&](const WaitingItem& item) { return !item.path && !waits(item); }) > 0) {
        folder_.replace_file(items_name, lines_of(items));
    }
}

void UndoBatch::check_way_back(const WaitingItem& item) const {
    const std::string path = item.path.value_or("");
    const auto parent = base_.descend(parent_of(path));
    if (!parent || !parent->stat(name_of(path))) return;
    throw Failure(Exit::failed, "something else is at " + base_.path_of(path) + " now; move that away first");
}

void UndoBatch::move_back(const WaitingItem& item) const {
    const std::string path = item.path.value_or("");
    folder_.move(item.slot, base_.make_path(parent_of(path)), name_of(path));
}

void UndoBatch::reopen() {
    if (std::exchange(header_.is_closed, false)) write_header();
}

bool UndoBatch::close(const os::Halt& halt) {
    std::atomic<std::uint64_t> files = 0;
    const auto bulk =
        os::survey(folder_, bulk_folder, halt, [&](const os::Dir&, const std::string&, const os::Stat& stat) {
            if (stat.type == os::FileType::regular) ++files;
        });
    if (bulk && bulk->error) throw Failure(Exit::failed, *bulk->error);
    header_.count = header_.bulk_count = files;
    header_.disk_bytes = bulk && files > 0 ? bulk->disk_bytes : 0;
    for (const WaitingItem& item : items()) {
        ++header_.count;
        header_.disk_bytes += item.disk_bytes;
    }
    header_.is_closed = true;
    header_.count > 0 ? write_header() : discard(halt);
    return header_.count > 0;
}

void UndoBatch::discard(const os::Halt& halt) const {
    const auto own = open_own_folder(base_);
    if (!own) return;
    const std::string ended = std::string(ended_prefix) + name().substr(batch_prefix.size());
    own->rename(name(), *own, ended);
    own->sync();
    free_ended(*own, ended, halt);
    drop_own_folder_if_unused(base_);
}

bool has_leftovers(const os::Dir& base) {
    const auto own = open_own_folder(base);
    return own && std::ranges::any_of(own->list(), is_leftover);
}

void tidy_own_folder(const os::Dir& base, const os::Halt& halt) {
    const auto own = open_own_folder(base);
    if (!own) return;
    for (const os::DirEntry& entry : own->list()) {
        if (entry.name.starts_with(draft_prefix) && own->again().try_lock()) os::remove_tree(*own, entry, halt);
        const auto ended = entry.name.starts_with(ended_prefix) ? own->child(entry.name) : std::nullopt;
        if (ended && ended->try_lock()) free_ended(*own, entry.name, halt);
    }
    drop_own_folder_if_unused(base);
}

} // namespace awagc::gc
