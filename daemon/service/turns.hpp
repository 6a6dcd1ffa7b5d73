#pragma once

#include "daemon/os/halt.hpp"

#include <condition_variable>
#include <list>
#include <map>
#include <mutex>
#include <string>

namespace awagc::service {

/// Lets the jobs for one target run one at a time, in the order in which they came.
class Turns {
public:
    class Turn {
    public:
        /// Waits for it.
        Turn(Turns& turns, std::string key, const os::Halt& halt);
        Turn(const Turn&) = delete;
        Turn& operator=(const Turn&) = delete;
        ~Turn();

    private:
        void leave();

        Turns& turns_;
        std::string key_;
        std::condition_variable called_;
    };

private:
    std::mutex mutex_;
    std::map<std::string, std::list<Turn*>> queues_;
};

} // namespace awagc::service
