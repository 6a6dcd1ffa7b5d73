// Random targets and policies, against models that are too naive to share a mistake with the real thing.

#include "proto/undo.hpp"
#include "tests/support/records.hpp"
#include "tests/support/service.hpp"

#include <doctest/doctest.h>
#include <rapidcheck.h>

namespace awagc::test {
namespace {

/// The token of each candidate, by its path.
using Decisions = std::map<std::string, std::string>;

int below(int limit) { return *rc::gen::resize(100, rc::gen::inRange(0, limit)); }
/// Ages are half a day off the limits, so that no decision hangs on when it is made.
Duration aged(int days) { return std::chrono::days(days) + std::chrono::hours(12); }

Decisions decisions_of(InProcess& daemon, const char* method, const Json& params) {
    daemon.call(method, params);
    Decisions decisions;
    for (const proto::Candidate& candidate : daemon.candidates) decisions[candidate.path] = token(candidate.reason);
    return decisions;
}

/// Each file's mode, date and bytes, and each folder's mode, but for the daemon's own.
std::map<std::string, std::string> contents_of(const Scratch& scratch) {
    std::map<std::string, std::string> contents;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(scratch.path())) {
        const std::string path = entry.path();
        if (path.find("awagc", scratch.path().size()) != std::string::npos || path.contains("/locks")) continue;
        std::string& content = contents[path] = std::to_string(static_cast<int>(entry.status().permissions()));
        const auto file = entry.is_regular_file() ? os::File::open(path) : std::nullopt;
        if (file)
            content += fmt::format(" {} {}", file->stat().modified.time_since_epoch().count(), file->contents(1 << 20));
    }
    return contents;
}

void expect_undo_to_be_exact(InProcess& daemon, const proto::Selection& selection) {
    const auto before = contents_of(daemon.scratch);
    const Json swept = daemon.call(
        "sweep", encode(proto::SweepParams{.plan = {.selection = selection, .undoable = true}, .yes = true}));
    const Json& summary = swept.at("targets").at(0).at("summary");
    RC_ASSERT(summary.at("waiting") == summary.at("planned_delete"));
    if (summary.at("deleted") == 0) return;
    RC_ASSERT(contents_of(daemon.scratch) != before);
    RC_ASSERT(daemon.call("undo", encode(selection)).at("count") == summary.at("deleted"));
    RC_ASSERT(contents_of(daemon.scratch) == before);
    for (const proto::Pinned& pin : decode<proto::Pins>(daemon.call("pin", encode(selection))).pins) {
        daemon.call("unpin", encode(proto::ItemParams{selection, pin.item.path}));
    }
}

void expect(InProcess& daemon, const Decisions& model, const proto::Selection& selection) {
    const auto before = daemon.scratch.listing();
    const Json sweep = encode(proto::SweepParams{.plan = {selection}, .yes = true});
    RC_ASSERT(decisions_of(daemon, "plan", encode(selection)) == model);
    RC_ASSERT(daemon.scratch.listing() == before);
    expect_undo_to_be_exact(daemon, selection);
    RC_ASSERT(decisions_of(daemon, "sweep", sweep) == model);
    for (const auto& [path, reason] : model) {
        RC_ASSERT(std::filesystem::exists(path) != disposable(from_token<Reason>(reason).value_or(Reason::unreadable)));
    }
    RC_ASSERT(daemon.call("sweep", sweep).at("targets").at(0).at("summary").at("planned_delete") == 0);
}

class AwaModel : public InProcess {
public:
    AwaModel() {
        scratch.write(".awa/.gitignore", "");
        if (below(2) == 0) options.older_than = std::chrono::days(1 + below(20));
        if (below(3) == 0) only_ = *rc::gen::element(Kind::run, Kind::checkpoint, Kind::blob);
        options.runs_only = only_ == Kind::run;
        options.checkpoints_only = only_ == Kind::checkpoint;
        options.blobs_only = only_ == Kind::blob;
        const int window = options.older_than ? static_cast<int>(*options.older_than / std::chrono::days(1)) : 14;
        for (int rank = 0, days = 0, count = below(7); rank < count; ++rank) add_checkpoint(rank, days += below(6));
        for (int count = below(4); count > 0; --count) add_run(below(30), window);
        for (int count = below(3); count > 0; --count) add_restore(below(30), window);
        for (int blob = 0; blob < blob_count; ++blob) {
            const std::string hex = digest_of(blob);
            const std::string path =
                fmt::format(".awa/store/blobs/blake3/{}/{}/{}", hex.substr(0, 2), hex.substr(2, 2), hex);
            scratch.write(path, "x");
            decisions[scratch.path(path)] =
                referenced_.contains(blob) ? "blob-referenced" : unless_filtered(Kind::blob, "blob-unreachable");
        }
    }

    proto::Flags options{.keep_last = below(5)};
    Decisions decisions;

private:
    static constexpr int blob_count = 12;

    [[nodiscard]] std::string unless_filtered(Kind kind, const char* reason) const {
        return only_ && only_ != kind ? "subsystem-filtered" : reason;
    }

    /// Later ones are smaller, and so lose a tie in time.
    std::string new_id() { return fmt::format("{:032x}", --last_id_); }

    std::size_t add_manifest(const std::string& folder, const char* name, const std::string& reason) {
        std::string text;
        const int files = below(4);
        for (int file = 0; file < files; ++file) {
            const int blob = below(blob_count);
            text += manifest_line(std::to_string(file), blob);
            if (!reason.ends_with("-expired")) referenced_.insert(blob);
        }
        scratch.write(join(folder, name), text);
        decisions[scratch.path(folder)] = reason;
        return static_cast<std::size_t>(files);
    }

    void add_checkpoint(int rank, int days) {
        std::string reason = unless_filtered(Kind::checkpoint, "checkpoint-expired");
        if (aged(days) < options.older_than) reason = "checkpoint-too-recent";
        if (rank < options.keep_last) reason = "checkpoint-within-keep-last";
        if (rank == 0) reason = "checkpoint-latest";
        const std::string id = new_id();
        const std::size_t files = add_manifest(".awa/checkpoints/" + id, "manifest.jsonl", reason);
        scratch.write(".awa/checkpoints/" + id + "/header.json", checkpoint_header(id, now_ - aged(days), files));
    }

    void add_run(int days, int window) {
        const std::string id = new_id();
        scratch.write(".awa/runs/entries/00/" + id + "/meta.json", run_meta(id, now_ - aged(days)));
        decisions[scratch.path(".awa/runs/entries/00/" + id)] =
            days < window ? "run-too-recent" : unless_filtered(Kind::run, "run-expired");
    }

    void add_restore(int days, int window) {
        const std::string id = new_id();
        const std::size_t files =
            add_manifest(".awa/restores/" + id, "before.manifest.jsonl",
                         days < window ? "restore-too-recent" : unless_filtered(Kind::restore, "restore-expired"));
        scratch.write(".awa/restores/" + id + "/meta.json", restore_meta(id, now_ - aged(days), files));
    }

    Time now_ = wall_clock();
    int last_id_ = 1000;
    std::optional<Kind> only_;
    std::set<int> referenced_;
};

void agents_agree() {
    InProcess daemon;
    const Scratch& scratch = daemon.scratch;
    const int limit = 1 + below(9);
    const int kept = 2 + below(4);
    Decisions model;
    const auto add = [&](const std::string& path, int days, const char* reason) {
        scratch.backdate(path, aged(days));
        model[scratch.path(path)] = reason;
    };
    scratch.write("project/.cleveragents/config.toml", "");
    for (int number = 1, count = below(12); number <= count; ++number) {
        const std::string checkpoint = fmt::format("project/.cleveragents/checkpoints/p/checkpoint_{}.json", number);
        const char* reason = number > count - kept + 1 ? "checkpoint-within-keep-last" : "checkpoint-excess";
        if (number == count) reason = "checkpoint-latest";
        scratch.write(checkpoint, "");
        add(checkpoint, count - number, number == 1 ? "checkpoint-first" : reason);

        const int outer = below(12);
        const int inner = below(12);
        const std::string sandbox = fmt::format("tmp/ca-sandbox-p-{}", number);
        scratch.write(sandbox + "/file", "");
        scratch.backdate(sandbox + "/file", aged(inner));
        add(sandbox, outer, std::min(outer, inner) < limit ? "sandbox-too-recent" : "sandbox-stale");

        const std::string log = fmt::format("project/.cleveragents/logs/{}/a.log", number);
        scratch.write(log, "");
        add(log, inner, inner < limit ? "log-too-recent" : "log-expired");
    }
    daemon.environment.insert({{"CLEVERAGENTS_CHECKPOINT_MAX", std::to_string(kept)},
                               {"CLEVERAGENTS_LOG_RETENTION_DAYS", std::to_string(limit)},
                               {"CLEVERAGENTS_CLEANUP_SANDBOX_MAX_AGE_HOURS", std::to_string(24 * limit)}});
    expect(daemon, model, {.root = {scratch.path("project")}, .flags = {.all = true, .age_by = proto::AgeBy::mtime}});
}

void rule_agrees() {
    constexpr int block = 4096;
    InProcess daemon;
    const Scratch& scratch = daemon.scratch;
    const struct {
        std::chrono::days older_than{1 + below(25)};
        int keep_last = below(3);
        std::uint64_t max_size = block * static_cast<std::uint64_t>(1 + below(40));
        std::chrono::days min_age{1 + below(6)};
    } rule;
    scratch.write("home/.config/awagc/config.toml",
                  fmt::format("[[rule]]\nname = 'r'\nroot = '{}'\nmatch = '*'\nolder_than = '{}d'\nkeep_last = {}\n"
                              "max_size = '{}B'\nmin_age = '{}d'",
                              scratch.path("tmp"), rule.older_than.count(), rule.keep_last, rule.max_size,
                              rule.min_age.count()));
    Decisions model;
    std::vector<std::pair<std::string, std::uint64_t>> may_go; // newest first
    std::uint64_t total = 0;
    for (int rank = 0, days = 0, count = below(9); rank < count; ++rank, days += 1 + below(5)) {
        const std::string name = fmt::format("tmp/{}-{}", below(100), rank);
        const auto size = block * static_cast<std::uint64_t>(below(10));
        scratch.write(name, std::string(size, 'x'));
        scratch.backdate(name, aged(days));
        const bool is_safe = rank < rule.keep_last || aged(days) < rule.min_age;
        const bool expired = !is_safe && aged(days) > rule.older_than;
        model[scratch.path(name)] = expired ? "entry-expired" : "entry-too-recent";
        if (rank < rule.keep_last) model[scratch.path(name)] = "entry-within-keep-last";
        if (!expired) total += size;
        if (!expired && !is_safe) may_go.emplace_back(name, size);
    }
    for (; total > rule.max_size && !may_go.empty(); may_go.pop_back()) {
        model[scratch.path(may_go.back().first)] = "entry-over-budget";
        total -= may_go.back().second;
    }
    expect(daemon, model, {.rule = {"r"}, .flags = {.age_by = proto::AgeBy::mtime}});
}

} // namespace

TEST_CASE("model: any bytes cross the wire without loss") {
    CHECK(rc::check(
        [](const std::string& bytes) { RC_ASSERT(parse_json(dump_json(bytes)).get<std::string>() == bytes); }));
}

TEST_CASE("model: awa stores") {
    CHECK(rc::check([] {
        AwaModel model;
        expect(model, model.decisions, {.root = {model.scratch.path()}, .flags = model.options});
    }));
}

TEST_CASE("model: CleverAgents state") { CHECK(rc::check(agents_agree)); }

TEST_CASE("model: rules") { CHECK(rc::check(rule_agrees)); }

} // namespace awagc::test
