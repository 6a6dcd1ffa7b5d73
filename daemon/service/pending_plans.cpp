#include "daemon/service/pending_plans.hpp"

#include "daemon/os/random.hpp"

#include <algorithm>

namespace awagc::service {
namespace {

/// Time enough to read a plan, and little enough that it still describes the target.
constexpr std::chrono::hours lifetime{1};
/// Room for a thousand small plans, or for one of a million candidates. The newest is kept whatever its size.
constexpr std::size_t budget = 8 << 20;
constexpr std::size_t bytes_per_target = 8 << 10;

} // namespace

std::string PendingPlans::add(PendingPlan plan, Time now) {
    std::size_t bytes = bytes_per_target;
    for (const auto& [key, confirmed] : plan.confirmed) bytes += confirmed.bytes();
    const std::scoped_lock lock(mutex_);
    for (bytes_ += bytes; !entries_.empty() && (bytes_ > budget || now - entries_.front().made > lifetime);) {
        bytes_ -= entries_.front().bytes;
        entries_.pop_front();
    }
    return entries_.emplace_back(Entry{os::random_token(), now, bytes, std::move(plan)}).id;
}

PendingPlan PendingPlans::take(const std::string& id, Time now) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(entries_, id, &Entry::id);
    if (found == entries_.end() || now - found->made > lifetime) {
        throw Failure(Exit::failed, "the plan " + id + " has expired, so nothing was deleted; plan again");
    }
    PendingPlan plan = std::move(found->plan);
    bytes_ -= found->bytes;
    entries_.erase(found);
    return plan;
}

} // namespace awagc::service
