#include "daemon/service/offers.hpp"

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

std::string Offers::add(Offer offer, Time now) {
    std::size_t bytes = bytes_per_target;
    for (const auto& [key, confirmed] : offer.confirmed) bytes += confirmed.capacity() * sizeof confirmed.front();
    const std::scoped_lock lock(mutex_);
    for (bytes_ += bytes; !entries_.empty() && (bytes_ > budget || now - entries_.front().made > lifetime);) {
        bytes_ -= entries_.front().bytes;
        entries_.pop_front();
    }
    return entries_.emplace_back(Entry{os::random_token(), now, bytes, std::move(offer)}).id;
}

Offer Offers::take(const std::string& id, Time now) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(entries_, id, &Entry::id);
    if (found == entries_.end() || now - found->made > lifetime) {
        throw Failure(Exit::failed, "the plan " + id + " has expired, so nothing was deleted; plan again");
    }
    Offer offer = std::move(found->offer);
    bytes_ -= found->bytes;
    entries_.erase(found);
    return offer;
}

} // namespace awagc::service
