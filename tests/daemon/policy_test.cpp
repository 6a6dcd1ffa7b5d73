#include "base/text.hpp"
#include "daemon/targets/awa/policy.hpp"
#include "daemon/targets/cleveragents/policy.hpp"
#include "daemon/targets/rules/policy.hpp"
#include "daemon/targets/tree/glob.hpp"

#include <doctest/doctest.h>

namespace awagc {

using namespace std::chrono_literals;
using enum Reason;

constexpr Duration day = 24h;
constexpr Time today(1000 * day);

TEST_CASE("awa checkpoints: each row comes before the next") {
    awa::Policy policy{.keep_last = {2}, .older_than = {{2 * day}}, .committed = {true}, .only = {{Kind::run}}};
    const Time old = today - 3 * day;
    CHECK(awa::judge_checkpoint(policy, {today}, 0, old) == checkpoint_latest);
    CHECK(awa::judge_checkpoint(policy, {today}, 1, today) == checkpoint_within_keep_last);
    CHECK(awa::judge_checkpoint(policy, {today}, 2, today) == checkpoint_too_recent);
    CHECK(awa::judge_checkpoint(policy, {today}, 2, old) == git_unavailable);
    CHECK(awa::judge_checkpoint(policy, {today, old}, 2, old) == checkpoint_not_committed);
    CHECK(awa::judge_checkpoint(policy, {today, old + 1ns}, 2, old) == subsystem_filtered);
    policy.only = {{Kind::checkpoint}};
    CHECK(awa::judge_checkpoint(policy, {today, today}, 2, old) == checkpoint_expired);
    CHECK(awa::judge_checkpoint({.keep_last = {0}}, {today}, 0, old) == checkpoint_latest);
}

TEST_CASE("awa runs and restores have windows of their own") {
    const awa::Policy policy{.keep_runs_for = {day}};
    CHECK(awa::judge_run(policy, {today}, today - 2 * day) == run_expired);
    CHECK(awa::judge_restore(policy, {today}, today - 2 * day) == restore_too_recent);
}

TEST_CASE("awa: git and the filters rank differently for each kind") {
    const awa::Policy policy{.committed = {true}, .only = {{Kind::blob}}};
    const Time old = today - 30 * day;
    CHECK(awa::judge_run(policy, {today}, old) == git_unavailable);
    CHECK(awa::judge_run(policy, {today, old}, old) == run_not_committed);
    CHECK(awa::judge_restore(policy, {today}, old) == subsystem_filtered);
    CHECK(awa::judge_restore({.committed = {true}}, {today, old - day}, old) == restore_expired);
    CHECK(awa::judge_temp(policy, {today}, today - 23h) == temp_fresh);
    CHECK(awa::judge_temp(policy, {today}, old) == git_unavailable);
    CHECK(awa::judge_temp({}, {today}, today - 25h) == temp_stale);
    CHECK(awa::judge_blob(policy, {today}, awa::Reach::unreferenced, today) == blob_unreachable);
    CHECK(awa::judge_blob({.only = {{Kind::run}}}, {today}, awa::Reach::unreferenced, old) == subsystem_filtered);
    CHECK(awa::judge_blob({.only = {{Kind::run}}}, {today}, awa::Reach::referenced, old) == blob_referenced);
}

TEST_CASE("awa: the schedule leaves an unreferenced blob for a day") {
    const awa::Moment scheduled{.now = today, .review = gc::Review::none};
    CHECK(awa::judge_blob({}, scheduled, awa::Reach::unreferenced, today - 23h) == arrived_recently);
    CHECK(awa::judge_blob({}, scheduled, awa::Reach::unreferenced, today - 25h) == blob_unreachable);
}

TEST_CASE("sandboxes: the schedule waits five times the limit for one that is doubtful") {
    using cleveragents::PlanState;
    const auto judge = [](Duration age, const cleveragents::SandboxFacts& facts) {
        return cleveragents::judge_sandbox(age, day, facts, gc::Review::none).reason;
    };
    CHECK(judge(day, {PlanState::finished}) == sandbox_too_recent);
    CHECK(judge(2 * day, {PlanState::finished}) == sandbox_stale);
    CHECK(judge(2 * day, {.plan = PlanState::finished, .is_manual = true}) == sandbox_manual);
    CHECK(judge(9 * day, {PlanState::unfinished}) == sandbox_plan_active);
    CHECK(judge(99 * day, {.gap = "unreadable"}) == sandbox_plan_unknown);
    CHECK(judge(89 * day, {.missing_project = "gone"}) == sandbox_plan_unknown);
    CHECK(judge(91 * day, {.missing_project = "gone"}) == sandbox_stale);
    CHECK(judge(5 * day, {.doubt = "no owner"}) == sandbox_too_recent);
    CHECK(judge(6 * day, {.doubt = "no owner"}) == sandbox_stale);
    CHECK(cleveragents::judge_sandbox(2 * day, day, {.doubt = "no owner"}, gc::Review::by_person).reason ==
          sandbox_stale);
}

TEST_CASE("names order with their digits as numbers") {
    CHECK(natural_less("checkpoint_9.json", "checkpoint_10.json"));
    CHECK(natural_less("checkpoint_009.json", "checkpoint_10.json"));
    CHECK(natural_less("c_99999999999999999999998", "c_99999999999999999999999"));
    CHECK(natural_less("c_01", "c_1") != natural_less("c_1", "c_01"));
}

TEST_CASE("rules: keep_last and min_age outrank both limits") {
    const rules::Rule rule{.older_than = 7 * day, .keep_last = 1, .max_size = 10};
    CHECK(rules::judge_entry(rule, {0, 9 * day, 20}) == entry_within_keep_last);
    CHECK(rules::judge_entry(rule, {1, 9 * day, 20}) == entry_expired);
    CHECK(rules::judge_entry(rule, {1, 2min, 40}) == entry_too_recent);
    CHECK(rules::judge_entry(rule, {2, day, 41}) == entry_over_budget);
    CHECK(rules::judge_entry(rule, {2, day, 10}) == entry_too_recent);
}

TEST_CASE("globs match as a shell's do") {
    const auto matches = [](const char* pattern, const char* path) {
        const tree::Glob glob(pattern);
        auto state = glob.start();
        for (const std::string& name : split(path, '/')) state = glob.after(state, name);
        return glob.matches(state);
    };
    CHECK(matches("job-[0-9]*", "job-12"));
    CHECK(matches("**/*.log", "a.log"));
    CHECK(matches("**/*.log", "x/y/a.log"));
    CHECK_FALSE(matches("*.log", "x/a.log"));
    CHECK_FALSE(matches("*", ".hidden"));
    CHECK_FALSE(matches("**/*.log", ".hidden/a.log"));
}

} // namespace awagc
