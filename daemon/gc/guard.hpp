#pragma once

#include "daemon/gc/ledger.hpp"

namespace awagc::gc {

class GuardedPlan;

/// A target's protection against its writers, held until it is destroyed.
class Guard {
public:
    virtual ~Guard() = default;

    /// The longest that the target's writers have been shut out.
    [[nodiscard]] virtual Duration held() const = 0;

private:
    friend class GuardedPlan;

    virtual Plan decide() = 0;
    /// Takes the disposable candidates of that plan out of the target. It is never called for a blocked plan.
    virtual void execute(Ledger& ledger) = 0;
};

/// A plan that a guard decided, and the only way to make that guard delete. Executing any other plan, or this one
/// under another guard, does not compile.
class GuardedPlan {
public:
    GuardedPlan(std::unique_ptr<Guard> guard, Listener& listener)
        : guard_(std::move(guard)), ledger_(guard_->decide(), listener) {}

    /// Executes the plan unless it is blocked, and lets go of the guard.
    void execute() && {
        const std::unique_ptr<Guard> guard = std::move(guard_);
        if (!ledger_.plan().blocked()) ledger_.attempt([&] { guard->execute(ledger_); });
        ledger_.lease_was_held(guard->held());
    }

    Ledger& ledger() { return ledger_; }

private:
    std::unique_ptr<Guard> guard_;
    Ledger ledger_;
};

} // namespace awagc::gc
