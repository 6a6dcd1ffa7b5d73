#include "daemon/os/deadline.hpp"
#include "daemon/os/remove.hpp"
#include "daemon/os/survey.hpp"
#include "tests/support/scratch.hpp"

#include <doctest/doctest.h>
#include <future>
#include <list>

namespace awagc::os {
namespace {

namespace fs = std::filesystem;

struct Lister final : Visitor {
    Step visit(const Place& place) override {
        seen.insert(place.relative() + ':' + std::to_string(place.depth));
        return place.entry.type == FileType::folder && place.entry.name != "passed" ? Step::enter : Step::pass;
    }
    void left(const Place& place) override { finished.push_back(place.relative()); }
    void found_mount(const Place& /*place*/) override {}
    void failed(const Place& /*place*/, const Failure& failure) override { throw failure; }

    std::multiset<std::string> seen;
    std::vector<std::string> finished;
};

struct Tree : test::Scratch {
    [[nodiscard]] Dir top() const { return Dir::open(path()).value(); } // NOLINT(bugprone-unchecked-optional-access)
};

} // namespace

TEST_CASE_FIXTURE(Tree, "the walker goes depth first, and enters no symlink and nothing that is passed over") {
    write("a/b/file", "");
    write("passed/file", "");
    fs::create_symlink("a", path("link"));
    Lister lister;
    walk(top(), lister, Halt());
    CHECK(lister.seen == std::multiset<std::string>{"a:0", "a/b:1", "a/b/file:2", "link:0", "passed:0"});
    CHECK(lister.finished == std::vector<std::string>{"a/b", "a"});
}

TEST_CASE_FIXTURE(Tree, "the walker finds its way back from below the folders that it keeps open") {
    std::string deep;
    for (int level = 0; level < 30; ++level) write((deep += "d/") + "file", "");
    Lister lister;
    walk(top(), lister, Halt());
    CHECK(lister.seen.size() == 60);
    CHECK(lister.finished.back() == "d");
}

TEST_CASE_FIXTURE(Tree, "threads that walk together meet each entry once, at its own path and depth") {
    for (int number = 0; number < 3000; ++number) {
        write(std::to_string(number % 7) + '/' + std::to_string(number % 31) + '/' + std::to_string(number), "");
    }
    Lister alone;
    walk(top(), alone, Halt());
    std::list<Lister> parts;
    walk_together(top(), [&]() -> Visitor& { return parts.emplace_back(); }, 1, Halt());
    std::multiset<std::string> together;
    for (Lister& part : parts) together.merge(part.seen);
    CHECK(together == alone.seen);
}

TEST_CASE_FIXTURE(Tree, "a walk stops when it is told to") {
    write("a/file", "");
    Halt halt;
    halt.request(Cause::cancelled);
    Lister lister;
    CHECK_THROWS_AS(walk(top(), lister, halt), Halted);
    CHECK(lister.seen.size() == 1);
}

TEST_CASE_FIXTURE(Tree, "the remover takes read-only folders, and a symlink but not what it points to") {
    write("doomed/locked/file", "");
    write("outside/file", "");
    fs::create_symlink(path("outside"), path("doomed/link"));
    fs::permissions(path("doomed/locked"), fs::perms::owner_read | fs::perms::owner_exec);
    remove_tree(top(), {"doomed", FileType::folder}, Halt());
    CHECK(listing() == std::set{path("outside"), path("outside/file")});
    CHECK_NOTHROW(remove_tree(top(), {"doomed", FileType::folder}, Halt()));
}

TEST_CASE_FIXTURE(Tree, "the remover refuses a symlink that has taken a folder's place") {
    write("outside/file", "");
    fs::create_symlink(path("outside"), path("doomed"));
    CHECK_THROWS_AS(remove_tree(top(), {"doomed", FileType::folder}, Halt()), Failure);
    CHECK(fs::exists(path("outside/file")));
}

TEST_CASE_FIXTURE(Tree, "a survey counts a file's space once, and only if all its names are inside") {
    const std::string content(100'000, 'x');
    write("tree/inside", content);
    write("elsewhere", content);
    const std::uint64_t before = survey(top(), "tree", Halt()).value_or(Survey()).disk_bytes;
    fs::create_hard_link(path("tree/inside"), path("tree/twin"));
    fs::create_hard_link(path("elsewhere"), path("tree/shared"));
    const Survey after = survey(top(), "tree", Halt()).value_or(Survey());
    CHECK(after.disk_bytes == before);
    CHECK(after.shared.size() == 1);
}

TEST_CASE("a place that does not answer costs the others nothing, and is not asked again meanwhile") {
    const auto answer = std::make_shared<std::promise<void>>();
    const auto asked = std::make_shared<std::atomic<int>>(0);
    const auto read = [asked, answered = answer->get_future().share()](std::size_t index) {
        if (index == 0 && ++*asked > 0) answered.wait();
        return index;
    };
    const std::vector<std::optional<std::size_t>> expected{std::nullopt, 1, 2};
    CHECK(answers_of({"silent", "b", "c"}, read) == expected);
    CHECK(answers_of({"silent", "b", "c"}, read) == expected);
    CHECK(*asked == 1);
    answer->set_value();
}

} // namespace awagc::os
