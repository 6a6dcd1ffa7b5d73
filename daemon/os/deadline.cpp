#include "daemon/os/deadline.hpp"

#include "base/paths.hpp"
#include "daemon/os/stat.hpp"
#include "daemon/os/threads.hpp"

#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>

namespace awagc::os {
namespace {

using namespace std::chrono_literals;

/// Longer than anything that is asked here waits for a lock.
constexpr auto answer_patience = 1500ms;
/// When no call has ended for this long, the threads may all be stuck, and as many again are started.
constexpr auto hesitation = 20ms;

/// What the threads of all inquiries share. They may outlive everything, so it is never destroyed.
struct Shared {
    std::mutex mutex;
    /// Places whose call was given up on, and has not ended since.
    std::multiset<std::string> silent;
};

Shared& shared() {
    static Shared& forever = *new Shared(); // NOLINT(*-non-const-global-variables)
    return forever;
}

struct Inquiry {
    enum class State : std::uint8_t { waiting, asked, ended, given_up, passed_over };

    std::vector<std::string> places;
    std::function<void(std::size_t)> read;
    std::vector<State> states = std::vector(places.size(), State::waiting);
    std::size_t next = 0;
    std::size_t open = places.size();
    std::condition_variable progressed;

    void work() {
        std::unique_lock lock(shared().mutex);
        while (next < places.size()) {
            const std::size_t index = next++;
            states[index] = shared().silent.contains(places[index]) ? State::passed_over : State::asked;
            if (states[index] == State::asked) {
                lock.unlock();
                read(index);
                lock.lock();
                if (states[index] == State::given_up) std::ignore = shared().silent.extract(places[index]);
                states[index] = State::ended;
            }
            if (--open == 0) progressed.notify_one();
        }
    }

    std::vector<bool> close() {
        next = places.size();
        std::vector<bool> ended;
        for (std::size_t index = 0; index < places.size(); ++index) {
            ended.push_back(states[index] == State::ended);
            if (states[index] != State::asked) continue;
            states[index] = State::given_up;
            shared().silent.insert(places[index]);
        }
        return ended;
    }
};

} // namespace

std::vector<bool> ask_each(const std::vector<std::string>& places, std::function<void(std::size_t)> read) {
    const std::shared_ptr<Inquiry> inquiry(new Inquiry{places, std::move(read)}); // NOLINT(modernize-make-shared)
    std::unique_lock lock(shared().mutex);
    std::size_t threads = 0;
    const auto add_threads = [&](std::size_t count) {
        try {
            for (count = std::min(count, places.size() - inquiry->next); count > 0; --count, ++threads) {
                std::thread([inquiry] { inquiry->work(); }).detach();
            }
        } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): those that there are do the work
        }
    };
    add_threads(threads_for(places.size(), 8));
    for (Duration quiet{}; inquiry->open > 0 && quiet < answer_patience;) {
        const std::size_t before = inquiry->open;
        inquiry->progressed.wait_for(lock, hesitation);
        quiet = inquiry->open < before ? Duration() : quiet + hesitation;
        if (quiet > Duration()) add_threads(threads);
    }
    return inquiry->close();
}

std::string real_path_if_answering(const std::string& path) {
    return answers_of({path}, [path](std::size_t) { return real_path(path); }).front().value_or(normal(path));
}

} // namespace awagc::os
