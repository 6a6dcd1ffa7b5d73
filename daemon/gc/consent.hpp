#pragma once

#include "daemon/gc/pins.hpp"
#include "daemon/gc/setting.hpp"
#include "daemon/gc/undo_batch.hpp"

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

/// What a sweep holds for the undo window.
struct Undo {
    enum class Scope : std::uint8_t { nothing, what_is_doubtful, what_may_be_missed, everything };

    Scope scope = Scope::nothing;
    /// For the batches that it makes.
    BatchHeader header;
    /// Told of a base before anything is held there, so that it is freed in time whatever becomes of this sweep.
    std::function<void(const std::string& base)> before_holding = [](const std::string&) {};

    [[nodiscard]] bool holds(Wait wait) const {
        if (wait == Wait::if_asked) return scope == Scope::everything;
        return scope >= (wait == Wait::if_undoable ? Scope::what_may_be_missed : Scope::what_is_doubtful);
    }
};

/// What a person has said about a target, which stands above its policy.
struct Consent {
    Confirmation confirmation;
    /// Limits that the target's enrolment does not know. What they would let go stays.
    std::vector<Setting> unseen;
    std::shared_ptr<Pins> pins = std::make_shared<Pins>(std::vector<std::string>());
    Undo undo;

    /// Why a candidate that the policy would let go must stay, pins aside.
    [[nodiscard]] std::optional<Decision> objection_to(const Candidate& candidate) const {
        if (!confirmation.covers(candidate.key)) return Decision{Reason::not_confirmed};
        if (candidate.wait == Wait::or_stay && !undo.holds(candidate.wait)) {
            return Decision{Reason::needs_undo};
        }
        for (const Setting& setting : unseen) {
            if (!setting.decides(candidate.reason, candidate.row)) continue;
            return Decision{Reason::not_confirmed, setting.name + " is new since this target was enrolled",
                            "Running `awagc-client add` again."};
        }
        return std::nullopt;
    }
};

} // namespace awagc::gc
