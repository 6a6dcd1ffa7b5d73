#include "daemon/gc/job.hpp"

namespace awagc::gc {

void Job::for_each(std::string_view phase, std::size_t count, unsigned threads,
                   const std::function<void(std::size_t, unsigned)>& act) const {
    os::parallel_for(count, threads, [&](std::size_t index, unsigned thread) {
        halt.check();
        if (thread == 0) listener.progressed(phase, index, count);
        act(index, thread);
    });
}

} // namespace awagc::gc
