#include "daemon/targets/awa/target.hpp"

#include "daemon/os/git.hpp"
#include "daemon/targets/awa/config.hpp"
#include "daemon/targets/awa/executor.hpp"
#include "daemon/targets/awa/holdings.hpp"

namespace awagc::awa {
namespace {

os::Dir open_store(const std::string& root) {
    const auto project = os::Dir::open(root);
    auto store = project ? project->child(".awa") : std::nullopt;
    if (!store) throw Failure(Exit::not_found, root + " has no .awa folder");
    return std::move(*store);
}

class Store final : public gc::Target {
public:
    Store(std::string root, const Options& options, gc::Memory& memory)
        : root_(std::move(root)), store_(open_store(root_)), policy_(read_policy(root_, options)), memory_(memory) {}

    Store(const Store&) = delete;
    Store& operator=(const Store&) = delete;
    ~Store() override {
        if (seen_ && !seen_->outgrown()) memory_.give_back(root_, std::move(seen_));
    }

    [[nodiscard]] std::vector<gc::Setting> settings() const override { return settings_of(policy_); }
    [[nodiscard]] bool rehearses() const override { return true; }

    [[nodiscard]] std::string unfit_for_schedule() const override {
        if (policy_.lock_timeout.value >= std::chrono::seconds(1)) return {};
        return "locks.timeout is under a second (" + policy_.lock_timeout.source +
               "), so a sweep could make an awa command fail";
    }

    gc::Plan plan(const gc::Job& job) override {
        ask_git(job.halt);
        seen().refresh(store_, job);
        Decision decision = decide_by(policy_, job);
        layout_ = decision.layout;
        return std::move(decision.plan);
    }

    std::optional<gc::Plan> plan_keeping(const gc::Job& job, std::int64_t keep_last) override {
        Policy other = policy_;
        other.keep_last.value = keep_last;
        return decide_by(other, job).plan;
    }

    gc::Holdings holdings(const gc::Job& job, const gc::Plan& plan, gc::Index candidate) override {
        return holdings_of(store_, seen(), layout_, plan, candidate, job);
    }

    std::unique_ptr<gc::Guard> guard(const gc::Job& job) override { return std::make_unique<Guard>(*this, job); }

    void free_trash(const gc::Job& job, gc::Ledger& ledger) override { trash_.free(seen().facts.trash, job, ledger); }

private:
    class Guard final : public gc::Guard {
    public:
        Guard(Store& target, const gc::Job& job) : target_(target), job_(job) {
            try {
                std::ignore = target.store_.child("locks");
            } catch (const Failure& failure) {
                no_lease_ = failure.what();
                return;
            }
            target.sync_ahead(job.halt);
            lease_.emplace(target.store_.make_child("locks"), target.policy_.lock_timeout.value, job.halt);
        }

        gc::Plan decide() override {
            gc::Plan plan = target_.plan(leased_job());
            if (!lease_ && !plan.blocked()) {
                plan.block(Kind::lock, Reason::lock_unknown,
                           {.path = target_.store_.path_of("locks"), .message = no_lease_});
            }
            return plan;
        }

        void execute(gc::Ledger& ledger) override {
            if (!lease_) return;
            awa::execute({.lease = *lease_, .store = target_.store_, .seen = target_.seen(), .layout = target_.layout_},
                         target_.trash_, leased_job(), ledger);
        }

        [[nodiscard]] Duration held() const override { return lease_ ? lease_->held() : Duration::zero(); }

    private:
        [[nodiscard]] gc::Job leased_job() const {
            return {lease_ ? lease_->halt() : job_.halt, job_.listener, job_.trigger, job_.confirmed};
        }

        Store& target_;
        const gc::Job& job_;
        std::optional<Lease> lease_;
        std::string no_lease_;
    };

    Observation& seen() {
        if (!seen_) seen_.reset(static_cast<Observation*>(memory_.take(root_).release()));
        if (!seen_) seen_ = std::make_unique<Observation>();
        return *seen_;
    }

    /// Once for each job, and so never under the lease.
    void ask_git(const os::Halt& halt) {
        if (!policy_.committed || head_ || !git_problem_.empty()) return;
        try {
            head_ = os::head_commit_time(root_, halt);
        } catch (const Failure& failure) {
            git_problem_ = std::string("--committed deletes nothing: ") + failure.what();
        }
    }

    /// Flushes what others have written, so that the sync under the lease has only our renames to wait for.
    void sync_ahead(const os::Halt& halt) {
        try {
            trash_.sync(halt);
        } catch (const Failure&) { // NOLINT(bugprone-empty-catch): the sync that matters reports it
        }
    }

    Decision decide_by(const Policy& policy, const gc::Job& job) {
        Decision decision = decide(store_, seen(), policy, {.now = wall_clock(), .head = head_}, job);
        for (std::string& warning : warnings_on(policy)) decision.plan.warnings.push_back(std::move(warning));
        if (!git_problem_.empty()) decision.plan.warnings.push_back(git_problem_);
        return decision;
    }

    std::string root_;
    os::Dir store_;
    Policy policy_;
    gc::Memory& memory_;
    std::unique_ptr<Observation> seen_;
    Layout layout_;
    std::optional<Time> head_;
    std::string git_problem_;
    Trash trash_{store_};
};

} // namespace

std::unique_ptr<gc::Target> make_target(const std::string& root, const Options& options, gc::Memory& memory) {
    return std::make_unique<Store>(root, options, memory);
}

} // namespace awagc::awa
