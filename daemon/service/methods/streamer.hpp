#pragma once

#include "daemon/gc/job.hpp"
#include "daemon/service/request.hpp"
#include "proto/outcome.hpp"
#include "proto/params.hpp"

#include <atomic>

namespace awagc::service {

/// Sends one target's candidates, deletions and progress to the caller, as notifications.
class Streamer final : public gc::Listener {
public:
    Streamer(const Request& request, proto::Listing listing, proto::About about)
        : request_(request), listing_(listing), about_(std::move(about)) {}

    void settled(const std::shared_ptr<const gc::Plan>& plan, const std::vector<gc::Index>& candidates) override;
    void deleted(const std::shared_ptr<const gc::Plan>& plan, const std::vector<gc::Index>& candidates) override;
    void progressed(std::string_view phase, std::size_t done, std::size_t total) override;

    /// How much of the plan was sent.
    [[nodiscard]] proto::Bounds bounds(const gc::Plan& plan) const;

private:
    /// Sends those that the listing admits, and counts them in `sent`.
    void send(std::string_view method, const std::shared_ptr<const gc::Plan>& plan,
              const std::vector<gc::Index>& candidates, std::int64_t& sent) const;

    const Request& request_;
    proto::Listing listing_;
    proto::About about_;
    std::int64_t candidates_sent_ = 0;
    std::int64_t deletions_sent_ = 0;
    std::atomic<Stopwatch::time_point> last_progress_ = Stopwatch::now();
};

} // namespace awagc::service
