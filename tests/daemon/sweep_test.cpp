// Each point at which a sweep can stop, on a target that does only what the test tells it to.

#include "daemon/gc/sweep.hpp"

#include <doctest/doctest.h>

namespace awagc::gc {
namespace {

/// Has three disposable candidates. It notes each step in `steps`, and throws `problem` before the step `fails_at`.
struct FakeTarget : Target {
    struct FakeGuard final : Guard {
        FakeGuard(FakeTarget& its_target, const Job& its_job) : target(its_target), job(its_job) {}
        ~FakeGuard() override { target.steps += "release "; }
        [[nodiscard]] Duration held() const override { return Duration(7); }

    private:
        Plan decide() override { return target.make_plan("decide", job); }
        void execute(Ledger& ledger) override {
            for (const Index index : ledger.plan().select(Action::remove)) {
                target.step("delete" + std::to_string(index));
                ledger.deleted(index);
            }
        }
        FakeTarget& target;
        const Job& job;
    };

    [[nodiscard]] std::vector<Setting> settings() const override { return {}; }
    [[nodiscard]] bool rehearses() const override { return rehearsing; }
    Plan plan(const Job& job) override { return make_plan("rehearse", job); }
    std::unique_ptr<Guard> guard(const Job& job) override {
        step("guard");
        return std::make_unique<FakeGuard>(*this, job);
    }
    void free_trash(const Job& /*job*/, Ledger& /*ledger*/) override { step("free"); }

    void step(const std::string& name) {
        if (name == fails_at) std::rethrow_exception(problem);
        steps += name + ' ';
    }

    Plan make_plan(const std::string& name, const Job& job) {
        step(name);
        Plan plan(job.consent);
        for (std::uint64_t key = 0; key < 3; ++key) plan.add({.kind = Kind::entry, .reason = reason, .key = key}, {});
        if (name == blocked_at) plan.block(Kind::lock, Reason::lock_active, {});
        return plan;
    }

    Outcome run(Review review = Review::by_person) { return sweep(*this, {halt, nobody, consent, review}); }

    std::string steps;
    std::string fails_at;
    std::string blocked_at;
    std::exception_ptr problem = std::make_exception_ptr(os::Halted(os::Cause::cancelled));
    Reason reason = Reason::entry_expired;
    bool rehearsing = true;
    os::Halt halt;
    Listener nobody;
    Consent consent{Confirmation::everything()};
};

} // namespace

TEST_CASE_FIXTURE(FakeTarget, "sweep: the guard is let go before the trash is freed") {
    const Outcome outcome = run();
    CHECK(steps == "rehearse guard decide delete0 delete1 delete2 release free ");
    CHECK(outcome.deleted.size() == 3);
    CHECK(outcome.lease_held == Duration(7));
    CHECK(outcome.exit() == Exit::ok);
}

TEST_CASE_FIXTURE(FakeTarget, "sweep: a writer that appears under the guard stops everything") {
    blocked_at = "decide";
    const Outcome outcome = run();
    CHECK(steps == "rehearse guard decide release ");
    CHECK(outcome.lock_suppressed);
    CHECK(outcome.remaining == 0);
}

TEST_CASE_FIXTURE(FakeTarget, "sweep: the schedule takes no guard when there is nothing to do") {
    reason = Reason::entry_too_recent;
    run(Review::none);
    CHECK(steps == "rehearse ");
}

TEST_CASE_FIXTURE(FakeTarget, "sweep: only what was confirmed goes") {
    consent.confirmation = Confirmation::only({1});
    CHECK(run().deleted == std::vector<Index>{1});
}

TEST_CASE("sweep: a halt at any point gives an account of what went and what remains") {
    for (const auto& [step, deleted] :
         {std::pair("guard", 0U), {"decide", 0U}, {"delete0", 0U}, {"delete2", 2U}, {"free", 3U}}) {
        FakeTarget target;
        target.fails_at = step;
        const Outcome outcome = target.run();
        CHECK(outcome.deleted.size() == deleted);
        CHECK(outcome.remaining == 3 - deleted);
        CHECK(outcome.exit() == Exit::interrupted);
    }
}

TEST_CASE_FIXTURE(FakeTarget, "sweep: a halt before there is any plan is thrown") {
    rehearsing = false;
    fails_at = "decide";
    CHECK_THROWS_AS(run(), os::Halted);
    CHECK(steps == "guard release ");
}

TEST_CASE_FIXTURE(FakeTarget, "sweep: any other exception keeps the record of what was deleted") {
    problem = std::make_exception_ptr(std::bad_alloc());
    fails_at = "delete1";
    const Outcome outcome = run();
    CHECK(outcome.deleted == std::vector<Index>{0});
    CHECK(outcome.remaining == 2);
    CHECK(outcome.failures.size() == 1);
    CHECK(outcome.exit() == Exit::failed);
    CHECK(steps.ends_with("release free "));
}

static_assert(!std::is_default_constructible_v<Confirmation> && !std::is_default_constructible_v<Plan>);
template <class G>
concept ExecutesAnyLedger = requires(G& guard, Ledger& ledger) { guard.execute(ledger); };
static_assert(!ExecutesAnyLedger<Guard>);

} // namespace awagc::gc
