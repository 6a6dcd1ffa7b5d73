#include "tests/support/service.hpp"

#include <doctest/doctest.h>

namespace awagc::test {
namespace {

using Titles = std::vector<std::string>;

struct Projects : InProcess {
    Projects() {
        for (const char* marker :
             {"outer/.awa", "outer/inner/.cleveragents", ".cleveragents", "outer/node_modules/x/.awa", "other/.awa"}) {
            scratch.write(join(join("home", marker), "file"), "");
        }
        scratch.write("home/.config/awagc/config.toml",
                      "[[rule]]\nname = 'a'\nroot = '~/a'\nmatch = '*'\nolder_than = '1d'\n"
                      "[[rule]]\nname = 'b'\nroot = '~/b'\nmatch = '*'\nolder_than = '1d'");
    }

    std::string at(const char* relative) const { return normal(join(scratch.path("home"), relative)); }

    std::vector<TargetSpec> specs(proto::Selection selection) {
        selection.env = environment;
        return service.selector.select(selection, {1, os::Halt(), [](const auto&) {}}).specs;
    }

    Titles choose(const proto::Selection& selection) {
        Titles titles;
        for (const TargetSpec& spec : specs(selection)) titles.push_back(replaced(spec.id.title(), {{at(""), "~"}}));
        return titles;
    }
};

} // namespace

TEST_CASE_FIXTURE(Projects, "each type is sought upwards on its own, past the home folder's state") {
    CHECK(choose({.cwd = at("outer/inner")}) == Titles{"awa ~/outer", "agents ~/outer/inner"});
    CHECK(choose({.cwd = at("outer")}) == Titles{"awa ~/outer"});
    CHECK(choose({.cwd = at("outer"), .type = "agents"}) == Titles{"agents ~"});
    CHECK_THROWS_AS(choose({.cwd = at("")}), Failure);
}

TEST_CASE_FIXTURE(Projects, "a root is not searched from, and repeated selectors add up") {
    CHECK(choose({.root = {at("outer/inner")}}) == Titles{"agents ~/outer/inner"});
    CHECK(choose({.root = {at("outer"), at("other"), at("outer")}, .rule = {"b", "a"}}) ==
          Titles{"awa ~/outer", "awa ~/other", "rule b", "rule a"});
}

TEST_CASE_FIXTURE(Projects, "a flag that a type cannot honour leaves it out, unless the flag applies where it can") {
    CHECK(choose({.cwd = at("outer/inner"), .flags = {.keep_last = 1}}) == Titles{"awa ~/outer"});
    const auto both = specs({.cwd = at("outer/inner"), .flags = {.all = true}});
    CHECK_FALSE(both.at(0).options.flags.all);
    CHECK(both.at(1).options.flags.all);
    CHECK_THROWS_AS(choose({.rule = {"a"}, .flags = {.committed = true}}), Failure);
}

TEST_CASE_FIXTURE(Projects, "a scan adds the user's own targets only for the home folder") {
    CHECK(choose({.root = {at("outer")}, .scan = true}) == Titles{"awa ~/outer", "agents ~/outer/inner"});
    CHECK(choose({.root = {at("")}, .scan = true}) ==
          Titles{"agents ~", "awa ~/other", "awa ~/outer", "agents ~/outer/inner", "rule a", "rule b"});
}

TEST_CASE_FIXTURE(Projects, "everywhere keeps the recorded places, and takes the caller's limits") {
    call("add", {{"root", at("outer/inner")}, {"older_than", "9d"}});
    environment["TMPDIR"] = "/elsewhere";
    environment["CLEVERAGENTS_CHECKPOINT_MAX"] = "7";
    const Options options = specs({.everywhere = true, .flags = {.all = true}}).at(0).options;
    CHECK(options.flags == proto::Flags{.older_than = std::chrono::days(9), .all = true});
    CHECK(options.environment ==
          Environment{{"CLEVERAGENTS_CHECKPOINT_MAX", "7"}, {"HOME", at("")}, {"TMPDIR", scratch.path("tmp")}});
}

} // namespace awagc::test
