// A whole target type in one file. Nothing else knows of it but the list that its service is given.

#include "daemon/os/dir.hpp"
#include "tests/support/service.hpp"

#include <doctest/doctest.h>

namespace awagc::test {
namespace {

/// Collects the files in `.toy` whose names begin with "junk".
class Toy final : public gc::Target {
public:
    explicit Toy(const Opening& opening) : folder_(join(opening.spec.id.root, ".toy")) {}

    [[nodiscard]] std::vector<gc::Setting> settings() const override {
        return {{.name = "prefix", .value = "junk", .governs = {Reason::entry_expired}}};
    }

    gc::Plan plan(const gc::Job& job) override {
        gc::Plan plan(job.consent);
        for (const auto& file : std::filesystem::directory_iterator(folder_)) {
            const bool is_junk = file.path().filename().string().starts_with("junk");
            plan.add({.kind = Kind::entry, .reason = is_junk ? Reason::entry_expired : Reason::entry_too_recent},
                     {.path = file.path()});
        }
        return plan;
    }

    std::unique_ptr<gc::Guard> guard(const gc::Job& job) override { return std::make_unique<Guard>(*this, job); }
    void free_trash(const gc::Job& /*job*/, gc::Ledger& /*ledger*/) override {}

private:
    struct Guard final : gc::Guard {
        Guard(Toy& its_toy, const gc::Job& its_job) : toy(its_toy), job(its_job) {}
        [[nodiscard]] Duration held() const override { return {}; }

    private:
        gc::Plan decide() override { return toy.plan(job); }
        void execute(gc::Ledger& ledger) override {
            for (const gc::Index index : ledger.plan().select(Action::remove)) {
                std::filesystem::remove(ledger.plan().label(index).path);
                ledger.deleted(index);
            }
        }
        Toy& toy;
        const gc::Job& job;
    };

    std::string folder_;
};

const TargetType& toy_type() {
    static const TargetType type{
        .token = "toy",
        .title = "toy box",
        .markers = {{".toy"}},
        .variables = {{"TOY_HOME"}},
        .open = [](const Opening& opening) -> std::unique_ptr<gc::Target> { return std::make_unique<Toy>(opening); },
    };
    return type;
}

} // namespace

TEST_CASE("a new type of target is planned, explained, enrolled and swept") {
    InProcess daemon(TargetTypes({&toy_type()}));
    daemon.scratch.write("home/box/.toy/junk", "");
    daemon.scratch.write("home/box/.toy/treasure", "");
    const std::string root = daemon.scratch.path("home/box");
    const std::string junk = join(root, ".toy/junk");

    const Json plan = daemon.call("plan", {{"cwd", join(root, ".toy")}});
    CHECK(plan["targets"][0]["title"] == "toy box");
    CHECK(plan["targets"][0]["summary"]["planned_delete"] == 1);

    const Json why = daemon.call("why", {{"cwd", "/"}, {"item", junk}});
    CHECK(why["candidate"]["reason"] == "entry-expired");
    CHECK(why["settings"][0]["name"] == "prefix");

    daemon.call("add",
                {{"root", daemon.scratch.path("home")}, {"scan", true}, {"env", {{"TOY_HOME", "x"}, {"KEY", "y"}}}});
    CHECK(daemon.service.enrolments.specs().at(0).options.environment == Environment{{"TOY_HOME", "x"}});
    CHECK(std::filesystem::exists(junk));

    CHECK(daemon.call("sweep", {{"everywhere", true}, {"yes", true}})["targets"][0]["summary"]["deleted"] == 1);
    CHECK_FALSE(std::filesystem::exists(junk));
    CHECK(std::filesystem::exists(join(root, ".toy/treasure")));
    CHECK(daemon.call("history", Json::object())["sweeps"][0]["records"][0]["path"] == junk);
}

} // namespace awagc::test
