#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <string>

namespace awagc::gc {

/// What one target has read, kept to make its next plan fast. Forgetting it is always correct.
class Remembered {
public:
    virtual ~Remembered() = default;
    [[nodiscard]] virtual std::size_t bytes() const = 0;
};

/// The caches of all targets, within one budget. The least recently used are forgotten first.
class Memory {
public:
    explicit Memory(std::size_t budget) : budget_(budget) {}

    /// Null if nothing is remembered. The caller has it to itself until it gives it back.
    std::unique_ptr<Remembered> take(const std::string& key);
    void give_back(const std::string& key, std::unique_ptr<Remembered> remembered);
    [[nodiscard]] std::size_t bytes() const;

private:
    struct Entry {
        std::string key;
        std::size_t bytes;
        std::unique_ptr<Remembered> remembered;
    };

    std::size_t budget_;
    mutable std::mutex mutex_;
    std::list<Entry> entries_; // most recent first
    std::size_t bytes_ = 0;
};

} // namespace awagc::gc
