#include "daemon/gc/memory.hpp"

#include <algorithm>

namespace awagc::gc {

std::unique_ptr<Remembered> Memory::take(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(entries_, key, &Entry::key);
    if (found == entries_.end()) return nullptr;
    auto remembered = std::move(found->remembered);
    bytes_ -= found->bytes;
    entries_.erase(found);
    return remembered;
}

void Memory::give_back(const std::string& key, std::unique_ptr<Remembered> remembered) {
    const std::size_t size = remembered->bytes();
    if (size > budget_) return;
    std::list<Entry> forgotten; // freed after the lock is let go
    const std::scoped_lock lock(mutex_);
    entries_.push_front({.key = key, .bytes = size, .remembered = std::move(remembered)});
    for (bytes_ += size; bytes_ > budget_;) {
        bytes_ -= entries_.back().bytes;
        forgotten.splice(forgotten.end(), entries_, std::prev(entries_.end()));
    }
}

std::size_t Memory::bytes() const {
    const std::scoped_lock lock(mutex_);
    return bytes_;
}

} // namespace awagc::gc
