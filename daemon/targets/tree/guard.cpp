#include "daemon/targets/tree/guard.hpp"

#include "daemon/os/flock.hpp"

#include <fcntl.h>

namespace awagc::tree {

Guard::Guard(gc::Target& target, const gc::Job& job, const std::string& folder)
    : target_(target), job_(job), turn_(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    // A folder that cannot be opened yields no entries either.
    if (!turn_ || os::lock_within(turn_.get(), folder, std::chrono::minutes(1), job.halt)) return;
    throw Failure(Exit::lease_timeout, "another sweep has held " + folder + " for a minute; try again when it is done");
}

} // namespace awagc::tree
