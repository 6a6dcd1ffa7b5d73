#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace awagc::os {

/// Asio's thread pool, which gains a thread whenever all that it has are busy. Work that waits for ever, as on a
/// silent mount, therefore holds up no other.
class Workers {
public:
    /// Past `thread_limit`, work queues.
    explicit Workers(std::size_t thread_limit);
    Workers(const Workers&) = delete;
    Workers& operator=(const Workers&) = delete;
    /// Waits for all work.
    ~Workers();

    /// For one thread at a time. `work` must not throw.
    void start(std::function<void()> work);

private:
    struct Pool;
    std::unique_ptr<Pool> pool_;
};

} // namespace awagc::os
