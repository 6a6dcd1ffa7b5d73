#include "daemon/service/state/enrolment.hpp"

#include <doctest/doctest.h>

namespace awagc::service {
namespace {

using gc::Review;
using gc::Source;

std::vector<gc::Setting> keeping(std::int64_t days, Source source) {
    return {{.name = "days",
             .source = std::move(source),
             .role = gc::Setting::Role::retention,
             .keeps = days,
             .variable = "DAYS"}};
}

Source present_file() { return Source::file(AWAGC_SOURCE "/README.md:1"); }

Enrolment enrolled(const std::vector<gc::Setting>& settings) {
    return Enrolment::of({{}, {.environment = Environment()}}, settings);
}

} // namespace

TEST_CASE("the schedule stops at any shorter limit, and at any other scope") {
    const Enrolment enrolment = enrolled(keeping(30, present_file()));
    CHECK_FALSE(enrolment.tightened_by(keeping(30, {}), Review::none));
    CHECK(enrolment.tightened_by(keeping(29, present_file()), Review::none));

    gc::Setting root{.name = "root", .value = "/a", .role = gc::Setting::Role::scope};
    const Enrolment rooted = enrolled({root});
    root.value = "/b";
    CHECK(rooted.tightened_by({root}, Review::none));
    CHECK_FALSE(rooted.tightened_by({root}, Review::by_person));
}

TEST_CASE("a person is stopped only by a limit that has fallen back") {
    const Enrolment enrolment = enrolled(keeping(30, present_file()));
    CHECK(enrolment.tightened_by(keeping(7, {}), Review::by_person));
    for (const Source& meant : {present_file(), Source::flag("--days"), Source::variable("DAYS")}) {
        CHECK_FALSE(enrolment.tightened_by(keeping(7, meant), Review::by_person));
    }
    CHECK(enrolled(keeping(30, Source::file("/nonexistent:1")))
              .tightened_by(keeping(7, present_file()), Review::by_person));
}

TEST_CASE("the record follows a file's or a variable's longer limit, and no flag's") {
    Enrolment enrolment = enrolled(keeping(30, {}));
    CHECK_FALSE(enrolment.raise(keeping(90, Source::flag("--days"))));
    CHECK_FALSE(enrolment.raise(keeping(10, present_file())));
    CHECK(enrolment.raise(keeping(40, present_file())));
    CHECK_FALSE(enrolment.lengthen({{"DAYS", "35"}}, keeping(35, Source::variable("DAYS"))));
    CHECK(enrolment.lengthen({{"DAYS", "50"}}, keeping(50, Source::variable("DAYS"))));
    CHECK(enrolment.options.env == Environment{{"DAYS", "50"}});
    CHECK(enrolment.policy.at(0).keeps == 50);
}

TEST_CASE("a limit that the record lacks is unseen, unless it lets nothing go") {
    CHECK(enrolled({}).unseen_among(keeping(7, {})).size() == 1);
    CHECK(enrolled({}).unseen_among(keeping(gc::Setting::keeps_everything, {})).empty());
    CHECK(enrolled(keeping(7, {})).unseen_among(keeping(7, {})).empty());
}

} // namespace awagc::service
