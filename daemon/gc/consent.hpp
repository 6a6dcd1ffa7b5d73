#pragma once

#include "daemon/gc/candidate.hpp"
#include "daemon/gc/setting.hpp"

#include <memory>

namespace awagc::gc {

/// Which candidates a person has agreed to. There is no default: whoever makes one must say.
class Confirmation {
public:
    /// Nobody was shown a plan, so whatever the policy lets go may go.
    static Confirmation everything() { return Confirmation(nullptr); }
    /// Only the candidates with these keys, which a person was shown as going.
    static Confirmation only(std::vector<std::uint64_t> keys) {
        std::ranges::sort(keys);
        return Confirmation(std::make_shared<const std::vector<std::uint64_t>>(std::move(keys)));
    }

    [[nodiscard]] bool covers(std::uint64_t key) const { return !keys_ || std::ranges::binary_search(*keys_, key); }
    [[nodiscard]] std::size_t bytes() const { return keys_ ? keys_->size() * sizeof(std::uint64_t) : 0; }

private:
    explicit Confirmation(std::shared_ptr<const std::vector<std::uint64_t>> keys) : keys_(std::move(keys)) {}

    std::shared_ptr<const std::vector<std::uint64_t>> keys_;
};

/// What a person has said about a target, which stands above its policy.
struct Consent {
    Confirmation confirmation;
    /// Limits that the target's enrolment does not know. What they would let go stays.
    std::vector<Setting> unseen;

    /// Why a candidate that the policy would let go must stay.
    [[nodiscard]] std::optional<Decision> objection_to(const Candidate& candidate) const {
        if (!confirmation.covers(candidate.key)) return Decision{Reason::not_confirmed};
        for (const Setting& setting : unseen) {
            if (!setting.decides(candidate.reason, candidate.row)) continue;
            return Decision{Reason::not_confirmed, setting.name + " is new since this target was enrolled",
                            "Running `awagc-client add` again."};
        }
        return std::nullopt;
    }
};

} // namespace awagc::gc
