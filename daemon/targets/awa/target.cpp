#include "daemon/targets/awa/target.hpp"

#include "daemon/gc/own_folder.hpp"
#include "daemon/os/git.hpp"
#include "daemon/targets/awa/budget.hpp"
#include "daemon/targets/awa/config.hpp"
#include "daemon/targets/awa/executor.hpp"
#include "daemon/targets/awa/lease.hpp"
#include "daemon/targets/awa/references.hpp"
#include "daemon/targets/awa/undo.hpp"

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
    explicit Store(const Opening& opening)
        : root_(opening.spec.id.root), store_(open_store(root_)), policy_(read_policy(root_, opening.spec.options)),
          cache_(opening.cache) {}

    Store(const Store&) = delete;
    Store& operator=(const Store&) = delete;
    ~Store() override {
        if (seen_ && !seen_->outgrown()) cache_.give_back(root_, std::move(seen_));
    }

    [[nodiscard]] std::vector<gc::Setting> settings() const override { return settings_of(policy_); }
    [[nodiscard]] bool rehearses() const override { return true; }

    [[nodiscard]] std::optional<std::string> unfit_for_schedule() const override {
        if (policy_.lock_timeout.value >= std::chrono::seconds(1)) return std::nullopt;
        return "locks.timeout is under a second (" + policy_.lock_timeout.source.where +
               "), so a sweep could make an awa command fail";
    }

    gc::Plan plan(const gc::Job& job) override {
        ask_git(job.halt);
        seen().refresh(store_, job);
        if (!policy_.max_size) return decide_by(policy_, job, positions_);
        if (!budget_) budget_ = fit_budget(job);
        const auto& budget = *budget_;
        gc::Plan plan = decide_by(keeping(budget.keep_last), job, positions_);
        if (budget.warning) plan.warnings.push_back(*budget.warning);
        return plan;
    }

    std::optional<std::vector<proto::Alternative>> alternatives(const gc::Job& job) override {
        std::vector<proto::Alternative> rows;
        if (budget_)
            rows.emplace_back(freed_by_keeping(budget_->keep_last, job)).max_size =
                ByteSize{policy_.max_size.value_or(0)};
        for (const std::int64_t keep_last : {50, 20, 10, 1}) rows.push_back(freed_by_keeping(keep_last, job));
        return rows;
    }

    gc::References references(const gc::Job& job, const gc::Plan& plan, gc::Index candidate) override {
        return references_of(store_, seen(), positions_, plan, candidate, job);
    }

    std::unique_ptr<gc::Guard> guard(const gc::Job& job) override {
        try {
            std::ignore = store_.child("locks");
        } catch (const Failure& failure) {
            return std::make_unique<NoLease>(*this, job, failure.what());
        }
        sync_ahead(job.halt);
        return std::make_unique<UnderLease>(*this, job);
    }

    void free_trash(const gc::Job& job, gc::Ledger& ledger) override {
        for (const std::string& trash : seen().facts.trash) way_out_.add_leftover(trash);
        if (way_out_.has_trash())
            sync_records(store_, job.halt); // or a power cut could bring a record back without its files
        way_out_.free(job, ledger);
    }

    [[nodiscard]] std::vector<std::string> bases() const override { return {store_.path()}; }
    void prepare(const gc::Job& job, const gc::Plan& rehearsal) override {
        way_out_.record(job, rehearsal, rehearsal.select(Action::remove));
    }
    void put_back(gc::Undoing& undoing) override { awa::put_back(seen(), policy_.lock_timeout.value, undoing); }
    void settle(const gc::Job& job, gc::UndoBatch& batch) override {
        awa::settle(seen(), policy_.lock_timeout.value, batch, job);
    }

private:
    class UnderLease final : public gc::Guard {
    public:
        UnderLease(Store& target, const gc::Job& job)
            : target_(target), lease_(target.store_.make_child("locks"), target.policy_.lock_timeout.value, job.halt),
              job_(job.under(lease_.halt())) {}

        [[nodiscard]] Duration held() const override { return lease_.held(); }

    private:
        gc::Plan decide() override { return target_.plan(job_); }
        void execute(gc::Ledger& ledger) override {
            awa::execute(lease_, {target_.store_, target_.seen(), target_.positions_}, target_.way_out_, job_, ledger);
        }

        Store& target_;
        Lease lease_;
        gc::Job job_;
    };

    /// Stands in where `locks/` cannot be opened. Its plan is always blocked.
    class NoLease final : public gc::Guard {
    public:
        NoLease(Store& target, const gc::Job& job, std::string why)
            : target_(target), job_(job), why_(std::move(why)) {}

        [[nodiscard]] Duration held() const override { return {}; }

    private:
        gc::Plan decide() override {
            gc::Plan plan = target_.plan(job_);
            const gc::Label label{.path = target_.store_.path_of("locks"), .message = why_};
            if (!plan.blocked()) plan.block(Kind::lock, Reason::lock_unknown, label);
            return plan;
        }
        void execute(gc::Ledger& /*ledger*/) override { throw Failure(Exit::failed, why_); }

        Store& target_;
        const gc::Job& job_;
        std::string why_;
    };

    Observation& seen() {
        if (!seen_) seen_ = cache_.take<Observation>(root_);
        return *seen_;
    }

    /// Once for each job, and so never under the lease.
    void ask_git(const os::Halt& halt) {
        if (!policy_.committed.value || head_ || git_problem_) return;
        try {
            head_ = os::head_commit_time(root_, halt);
        } catch (const Failure& failure) {
            git_problem_ = std::string("--committed deletes nothing: ") + failure.what();
        }
    }

    /// Flushes what others have written, so that the sync under the lease has only our renames to wait for.
    void sync_ahead(const os::Halt& halt) {
        try {
            sync_records(store_, halt);
        } catch (const Failure&) { // NOLINT(bugprone-empty-catch): the sync that matters reports it
        }
    }

    gc::Plan decide_by(const Policy& policy, const gc::Job& job, Positions& positions) {
        gc::Plan plan = decide(store_, seen(), policy, {wall_clock(), head_, job.review}, job, positions);
        plan.warnings.append_range(policy.warnings);
        if (git_problem_) plan.warnings.push_back(*git_problem_);
        return plan;
    }

    [[nodiscard]] Policy keeping(std::int64_t keep_last) const {
        Policy other = policy_;
        other.keep_last.value = keep_last;
        return other;
    }

    /// Garbage that only this job spares, as by a filter, must not count against the checkpoints.
    Budget fit_budget(const gc::Job& job) {
        const gc::Consent anything{.confirmation = gc::Confirmation::everything(), .pins = job.consent.pins};
        const gc::Job trial{job.halt, job.listener, anything, gc::Review::by_person, job.priority};
        return budget_for(policy_, seen().facts, [&](std::int64_t keep_last) {
            Policy policy = keeping(keep_last);
            policy.only.reset();
            Positions unused;
            return decide_by(policy, trial, unused);
        });
    }

    proto::Alternative freed_by_keeping(std::int64_t keep_last, const gc::Job& job) {
        Positions unused;
        const gc::Plan plan = decide_by(keeping(keep_last), job, unused);
        proto::Alternative row{.keep_last = keep_last, .blocked = plan.blocked()};
        for (const gc::Candidate& candidate : plan.candidates()) {
            if (row.blocked || !disposable(candidate.reason)) continue;
            ++row.count;
            row.disk_bytes += candidate.disk_bytes;
        }
        return row;
    }

    std::string root_;
    os::Dir store_;
    Policy policy_;
    gc::TargetCache& cache_;
    std::shared_ptr<Observation> seen_;
    Positions positions_;
    /// Worked out once for each job, and so never under the lease.
    std::optional<Budget> budget_;
    std::optional<Time> head_;
    std::optional<std::string> git_problem_;
    gc::WayOut way_out_{store_.again(), gc::WayOut::Trash::gathered};
};

} // namespace

const TargetType& type() {
    gc::name_ignore_file(".awaignore"); // or `awa restore` would roll pins and the undo window back
    static const TargetType descriptor{
        .token = "awa",
        .title = "awa store",
        .markers = {{".awa"}},
        .flags = {"keep_last", "max_size", "older_than", "committed", "runs_only", "checkpoints_only", "blobs_only",
                  "config"},
        .open = [](const Opening& opening) -> std::unique_ptr<gc::Target> { return std::make_unique<Store>(opening); },
    };
    return descriptor;
}

} // namespace awagc::awa
