#include "daemon/targets/awa/needed.hpp"

#include "daemon/gc/own_folder.hpp"

#include <charconv>
#include <cstring>

namespace awagc::awa {
namespace {

constexpr const char* needed_name = "needed-blobs";

std::uint64_t start_of(const Digest& digest) {
    std::uint64_t start = 0;
    std::memcpy(&start, digest.data(), sizeof start);
    return start;
}

std::uint64_t number_of_batch(std::string_view name) {
    std::uint64_t number = 0;
    std::from_chars(name.data() + gc::batch_prefix.size(), name.data() + name.size(), number, 16);
    return number;
}

/// Takes up to `count` values off the front of `bytes`.
template <class T>
std::vector<T> take_values(std::string_view& bytes, std::uint64_t count) {
    std::vector<T> values(std::min<std::uint64_t>(count, bytes.size() / sizeof(T)));
    bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T)));
    return values;
}

template <class T>
std::string bytes_of(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

} // namespace

NeededBlobs NeededBlobs::load(const os::Dir& store) {
    const auto own = gc::open_own_folder(store);
    const auto file = own ? own->file(needed_name) : std::nullopt;
    const std::string content = file ? file->contents(1 << 30) : "";
    NeededBlobs needed;
    std::string_view bytes = content;
    for (const std::uint64_t count : take_values<std::uint64_t>(bytes, 1))
        needed.batches_ = take_values<std::uint64_t>(bytes, count);
    needed.needs_ = take_values<Need>(bytes, UINT64_MAX);

    needed.is_complete_ = true;
    auto oldest = needed.batches_.end();
    for (const std::string& name : gc::UndoBatch::names_in(store)) {
        const auto listed = std::ranges::find(needed.batches_, number_of_batch(name));
        oldest = std::min(oldest, listed);
        if (listed == needed.batches_.end() && own && own->stat(join(name, gc::UndoBatch::items_name)))
            needed.is_complete_ = false;
    }
    const auto gone = static_cast<std::uint64_t>(oldest - needed.batches_.begin());
    needed.batches_.erase(needed.batches_.begin(), oldest);
    std::erase_if(needed.needs_, [&](const Need& need) { return need.batch < gone; });
    for (Need& need : needed.needs_) need.batch -= gone;
    return needed;
}

NeededBlobs NeededBlobs::read(const os::Dir& store) {
    try {
        return load(store);
    } catch (const Failure&) {
        return {};
    }
}

void NeededBlobs::add(const gc::UndoBatch& batch, const std::function<std::vector<Digest>()>& digests) {
    const os::Dir own = gc::lock_own_folder(batch.base());
    NeededBlobs needed = load(batch.base());
    auto& batches = needed.batches_;
    auto& needs = needed.needs_;
    if (needed.is_complete_ || std::ranges::contains(batches, number_of_batch(batch.name()))) return;
    for (const Digest& digest : digests()) needs.push_back({start_of(digest), batches.size()});
    batches.push_back(number_of_batch(batch.name()));
    std::ranges::sort(needs, std::greater());
    needs.erase(std::ranges::unique(needs, {}, &Need::blob).begin(), needs.end());
    std::ranges::reverse(needs);
    own.replace_file(needed_name,
                     bytes_of(std::vector<std::uint64_t>{batches.size()}) + bytes_of(batches) + bytes_of(needs));
}

bool NeededBlobs::contains(const Digest& digest) const {
    return !is_complete_ || std::ranges::binary_search(needs_, start_of(digest), {}, &Need::blob);
}

} // namespace awagc::awa
