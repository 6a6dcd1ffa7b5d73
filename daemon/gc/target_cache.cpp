#include "daemon/gc/target_cache.hpp"

namespace awagc::gc {

std::shared_ptr<void> TargetCache::take_any(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    const auto found = by_key_.extract(key);
    if (!found) return nullptr;
    auto value = std::move(found.mapped()->value);
    bytes_ -= found.mapped()->bytes;
    entries_.erase(found.mapped());
    return value;
}

void TargetCache::keep(Entry entry) {
    std::list<Entry> forgotten; // freed after the lock is let go
    const std::scoped_lock lock(mutex_);
    if (entry.bytes > budget_ || by_key_.contains(entry.key)) return;
    bytes_ += entry.bytes;
    entries_.push_front(std::move(entry));
    by_key_.emplace(entries_.front().key, entries_.begin());
    while (bytes_ > budget_) {
        bytes_ -= entries_.back().bytes;
        by_key_.erase(entries_.back().key);
        forgotten.splice(forgotten.end(), entries_, std::prev(entries_.end()));
    }
}

std::size_t TargetCache::bytes() const {
    const std::scoped_lock lock(mutex_);
    return bytes_;
}

} // namespace awagc::gc
