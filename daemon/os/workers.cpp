#include "daemon/os/workers.hpp"

#include <asio/post.hpp>
#include <asio/thread_pool.hpp>
#include <atomic>
#include <thread>
#include <vector>

namespace awagc::os {

struct Workers::Pool {
    explicit Pool(std::size_t thread_limit) : limit(thread_limit) {}

    std::size_t limit;
    asio::thread_pool threads{1};
    std::vector<std::thread> added;
    std::atomic<std::size_t> unfinished = 0;
};

Workers::Workers(std::size_t thread_limit) : pool_(std::make_unique<Pool>(thread_limit)) {}

Workers::~Workers() {
    pool_->threads.join();
    for (std::thread& thread : pool_->added) thread.join();
}

void Workers::start(std::function<void()> work) {
    Pool& pool = *pool_;
    try {
        const std::size_t size = pool.added.size() + 1;
        if (++pool.unfinished > size && size < pool.limit) pool.added.emplace_back([&pool] { pool.threads.attach(); });
    } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): at the system's limit, the work queues
    }
    asio::post(pool.threads, [&pool, work = std::move(work)] {
        work();
        --pool.unfinished;
    });
}

} // namespace awagc::os
