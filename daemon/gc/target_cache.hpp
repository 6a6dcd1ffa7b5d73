#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <typeinfo>
#include <unordered_map>

namespace awagc::gc {

/// What targets have read, kept to make their next plans fast. Forgetting it is always correct.
/// All share one budget, and the least recently used are forgotten first.
class TargetCache {
public:
    explicit TargetCache(std::size_t budget) : budget_(budget) {}

    /// What was kept under this key and type, or a new one. The caller has it to itself until it gives it back.
    template <class T>
    std::shared_ptr<T> take(const std::string& key) {
        auto kept = std::static_pointer_cast<T>(take_any(typed<T>(key)));
        return kept ? kept : std::make_shared<T>();
    }

    template <class T>
    void give_back(const std::string& key, std::shared_ptr<T> value) {
        const std::size_t size = value->bytes();
        keep({.key = typed<T>(key), .bytes = size, .value = std::move(value)});
    }

    [[nodiscard]] std::size_t bytes() const;

private:
    struct Entry {
        std::string key;
        std::size_t bytes;
        std::shared_ptr<void> value;
    };

    /// The type is part of the key, so a value can only come back as what it is.
    template <class T>
    static std::string typed(const std::string& key) {
        return std::string(typeid(T).name()) + ' ' + key;
    }

    std::shared_ptr<void> take_any(const std::string& key);
    void keep(Entry entry);

    std::size_t budget_;
    mutable std::mutex mutex_;
    std::list<Entry> entries_; // most recent first
    std::unordered_map<std::string, std::list<Entry>::iterator> by_key_;
    std::size_t bytes_ = 0;
};

} // namespace awagc::gc
