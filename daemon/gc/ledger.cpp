#include "daemon/gc/ledger.hpp"

namespace awagc::gc {

Exit Outcome::exit() const {
    if (stopped == os::Cause::cancelled) return Exit::interrupted;
    if (plan->damaged()) return Exit::damaged;
    return failures.empty() && stopped != os::Cause::shutdown ? Exit::ok : Exit::failed;
}

Ledger::Ledger(Plan plan, Listener& listener)
    : plan_(std::make_shared<Plan>(std::move(plan))), listener_(listener), settled_(plan_->candidates().size()) {
    outcome_.plan = plan_;
    if (!plan_->blocked()) return;
    unannounced_ = plan_->select(Action::blocked);
    announce();
}

void Ledger::deleted(Index index) {
    const std::scoped_lock lock(mutex_);
    outcome_.deleted.push_back(index);
    settle(index);
}

void Ledger::failed(Index index, const std::string& error) {
    const std::scoped_lock lock(mutex_);
    outcome_.failures.push_back({.kind = plan()[index].kind, .label = plan_->label(index), .error = error});
    settle(index);
}

void Ledger::spared(Index index, Decision decision) {
    const std::scoped_lock lock(mutex_);
    plan_->overrule(index, std::move(decision));
    settle(index);
}

void Ledger::vanished(Index index) {
    const std::scoped_lock lock(mutex_);
    settle(index);
}

void Ledger::failed_to_free(const std::string& trash, const std::string& error) {
    const std::scoped_lock lock(mutex_);
    outcome_.failures.push_back({.kind = Kind::trash, .label = {.path = trash}, .error = error});
}

void Ledger::could_not_hold(Index first, Index end) {
    for (; first < end; ++first) plan_->free_at_once(first);
    warn("the disk is too full to record an undo, so what was to wait is freed at once");
}

void Ledger::warn(const std::string& warning) {
    const std::scoped_lock lock(mutex_);
    if (!std::ranges::contains(plan_->warnings, warning)) plan_->warnings.push_back(warning);
}

void Ledger::attempt(const std::function<void()>& stage) {
    is_sweep_ = true;
    try {
        stage();
    } catch (const os::Halted& halted) {
        stopped(halted.cause());
    } catch (const std::exception& problem) {
        outcome_.failures.push_back({.kind = Kind::store, .error = problem.what()});
    }
}

void Ledger::stopped(os::Cause cause) {
    is_sweep_ = true;
    outcome_.stopped = cause;
}

Outcome Ledger::close() {
    const std::scoped_lock lock(mutex_);
    unannounced_.reserve(settled_.size());
    for (const Action action : {Action::remove, Action::skipped, Action::retain}) {
        for (Index index = 0; index < settled_.size(); ++index) {
            if (settled_[index] || action_of(plan()[index].reason) != action) continue;
            unannounced_.push_back(index);
            if (action == Action::remove && is_sweep_) ++outcome_.remaining;
        }
    }
    announce();
    return std::move(outcome_);
}

void Ledger::settle(Index index) {
    constexpr std::chrono::milliseconds batch_time{20}; // too short for a person to notice
    settled_[index] = true;
    unannounced_.push_back(index);
    if (Stopwatch::now() - last_announced_ >= batch_time) announce();
}

void Ledger::announce() {
    last_announced_ = Stopwatch::now();
    if (!unannounced_.empty()) listener_.settled(plan_, unannounced_);
    unannounced_.clear();
    if (deletions_announced_ == outcome_.deleted.size()) return;
    const auto first = outcome_.deleted.begin() + static_cast<std::ptrdiff_t>(deletions_announced_);
    listener_.deleted(plan_, {first, outcome_.deleted.end()});
    deletions_announced_ = outcome_.deleted.size();
}

} // namespace awagc::gc
