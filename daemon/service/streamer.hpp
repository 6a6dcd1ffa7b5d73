#pragma once

#include "daemon/gc/job.hpp"
#include "daemon/service/address.hpp"
#include "daemon/service/call.hpp"
#include "daemon/service/params.hpp"

#include <atomic>

namespace awagc::service {

/// Which candidates a request wants to be sent.
struct Listing {
    explicit Listing(Params& params);

    /// Each includes those before it.
    enum class Level : std::uint8_t { none, blocked, held, stale, all };
    Level level = Level::all;
    std::optional<std::int64_t> limit;
    /// Whether they are sent again as they are deleted.
    bool deletions;
};

/// Sends one target's candidates, deletions and progress to the caller, as notifications.
class Streamer final : public gc::Listener {
public:
    Streamer(const Call& call, const Listing& listing, std::size_t position, const Address& address)
        : call_(call), listing_(listing), position_(position), address_(address) {}

    void settled(const std::shared_ptr<const gc::Plan>& plan, const std::vector<gc::Index>& candidates) override;
    void deleted(const std::shared_ptr<const gc::Plan>& plan, const std::vector<gc::Index>& candidates) override;
    void progressed(std::string_view phase, std::size_t done, std::size_t total) override;

    /// awa's `candidates_bounded`.
    [[nodiscard]] Json bounds(const gc::Plan& plan) const;

private:
    [[nodiscard]] Json envelope() const;
    /// Sends those that the listing admits, and counts them in `sent`.
    void send(std::string_view method, const std::shared_ptr<const gc::Plan>& plan,
              const std::vector<gc::Index>& candidates, std::int64_t& sent) const;

    const Call& call_;
    const Listing& listing_;
    std::size_t position_;
    const Address& address_;
    std::int64_t candidates_sent_ = 0;
    std::int64_t deletions_sent_ = 0;
    std::atomic<Stopwatch::time_point> last_progress_ = Stopwatch::now();
};

} // namespace awagc::service
