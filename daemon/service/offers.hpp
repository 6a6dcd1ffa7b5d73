#pragma once

#include "daemon/gc/plan.hpp"
#include "daemon/service/address.hpp"

#include <list>
#include <mutex>

namespace awagc::service {

/// What one `plan` showed as going.
struct Offer {
    std::vector<Chosen> targets;
    /// By the target's key.
    std::map<std::string, gc::Confirmed> confirmed;
};

/// The recent plans that a sweep may name. Thread-safe.
class Offers {
public:
    /// Returns its id.
    std::string add(Offer offer, Time now);
    /// An id is good for one sweep. Throws a `Failure` if it has expired.
    Offer take(const std::string& id, Time now);

private:
    struct Entry {
        std::string id;
        Time made;
        std::size_t bytes;
        Offer offer;
    };

    std::mutex mutex_;
    std::list<Entry> entries_; // oldest first
    std::size_t bytes_ = 0;
};

} // namespace awagc::service
