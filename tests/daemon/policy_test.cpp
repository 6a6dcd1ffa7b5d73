#include "base/text.hpp"
#include "daemon/targets/awa/policy.hpp"
#include "daemon/targets/cleveragents/policy.hpp"
#include "daemon/targets/rules/glob.hpp"
#include "daemon/targets/rules/policy.hpp"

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
    CHECK(awa::judge_blob(policy, awa::Reach::unreferenced) == blob_unreachable);
    CHECK(awa::judge_blob({.only = {{Kind::run}}}, awa::Reach::unreferenced) == subsystem_filtered);
    CHECK(awa::judge_blob({.only = {{Kind::run}}}, awa::Reach::referenced) == blob_referenced);
}

TEST_CASE("sandboxes: the schedule waits five times the limit for one that is unclaimed") {
    using cleveragents::Claim;
    const auto judge = [](Duration age, Claim claim) {
        return cleveragents::judge_sandbox(age, day, claim, gc::Review::none).reason;
    };
    CHECK(judge(day, Claim::finished) == sandbox_too_recent);
    CHECK(judge(2 * day, Claim::finished) == sandbox_stale);
    CHECK(judge(9 * day, Claim::unfinished) == sandbox_plan_active);
    CHECK(judge(9 * day, Claim::unknown) == sandbox_plan_unknown);
    CHECK(judge(5 * day, Claim::none) == sandbox_too_recent);
    CHECK(judge(6 * day, Claim::none) == sandbox_stale);
    CHECK(cleveragents::judge_sandbox(2 * day, day, Claim::none, gc::Review::by_person).reason == sandbox_stale);
}

TEST_CASE("names order with their digits as numbers") {
    CHECK(natural_less("checkpoint_9.json", "checkpoint_10.json"));
    CHECK(natural_less("checkpoint_009.json", "checkpoint_10.json"));
    CHECK(natural_less("c_99999999999999999999998", "c_99999999999999999999999"));
    CHECK(natural_less("c_01", "c_1") != natural_less("c_1", "c_01"));
}

TEST_CASE("rules: keep_last and min_age outrank both limits") {
    const rules::Rule rule{.older_than = 7 * day, .keep_last = 1, .max_size = 10};
    const std::vector<rules::EntryFacts> entries{{1min, 20}, {2min, 20}, {day, 1}, {8 * day, 1}};
    CHECK(rules::judge_entries(rule, entries) ==
          std::vector{entry_within_keep_last, entry_too_recent, entry_over_budget, entry_expired});
}

TEST_CASE("globs match as a shell's do") {
    const auto matches = [](const char* pattern, const char* path) {
        const rules::Glob glob(pattern);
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
