#include "daemon/targets/rules/target.hpp"

#include "base/quantities.hpp"
#include "daemon/os/deadline.hpp"
#include "daemon/targets/rules/glob.hpp"
#include "daemon/targets/rules/policy.hpp"
#include "daemon/targets/tree/target.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace awagc::rules {
namespace {

using tree::Choice;

constexpr std::array<std::string_view, 3> side_file_endings{"-wal", "-shm", "-journal"};

/// The name of the database that a name would be an SQLite side file of.
std::optional<std::string_view> database_of(std::string_view name) {
    for (const std::string_view ending : side_file_endings) {
        if (name.ends_with(ending)) return name.substr(0, name.size() - ending.size());
    }
    return std::nullopt;
}

/// A database's newest changes are in its side files, so its own time says nothing while it has one.
std::optional<gc::Decision> unfinished_database(Kind /*kind*/, const tree::Entry& entry) {
    if (entry.survey.top.type != os::FileType::regular) return std::nullopt;
    for (const std::string_view ending : side_file_endings) {
        os::Stat stat;
        const std::string side_file = entry.relative + std::string(ending);
        if (os::stat_at(entry.base->fd(), side_file.c_str(), os::Links::keep, stat) != 0) continue;
        return gc::Decision{Reason::in_use, "an SQLite database with a " + std::string(ending) + " file"};
    }
    return std::nullopt;
}

class Matcher {
public:
    Matcher(const Rule& rule, const std::vector<std::string>& own_paths) : glob_(rule.match), own_paths_(own_paths) {}

    Choice choose(const os::Place& place) {
        const auto& [name, type] = place.entry;
        if (const auto database = type == os::FileType::folder ? std::nullopt : database_of(name)) {
            databases_.insert(join(place.above, *database));
            return Choice::pass;
        }
        states_.resize(place.depth + 1);
        const Glob::State state = glob_.after(states_.back(), name);
        const bool fits = type == os::FileType::folder || !glob_.folders_only();
        if (glob_.matches(state) && fits) return touches_our_files(place) ? Choice::pass : Choice::take;
        states_.push_back(state);
        return glob_.may_match_below(state) ? Choice::enter : Choice::pass;
    }

    [[nodiscard]] bool saw_side_file_of(const std::string& relative) const { return databases_.contains(relative); }

private:
    [[nodiscard]] bool touches_our_files(const os::Place& place) const {
        return std::ranges::any_of(own_paths_, [&](const std::string& own) {
            const std::string path = place.folder.path_of(place.entry.name);
            return is_within(path, own) || is_within(own, path);
        });
    }

    Glob glob_;
    const std::vector<std::string>& own_paths_;
    /// One for each level of the walk.
    std::vector<Glob::State> states_{glob_.start()};
    std::set<std::string> databases_;
};

std::vector<Rule> rules_of(const User& user) {
    return user.config != nullptr ? read_rules(*user.config, user.at.home) : std::vector<Rule>();
}

Rule rule_named(const User& user, const std::string& name) {
    std::string names;
    for (Rule& rule : rules_of(user)) {
        if (rule.name == name) return resolved(std::move(rule), user.at.home);
        names += (names.empty() ? "; it has " : ", ") + rule.name;
    }
    throw Failure(Exit::not_found, "the config has no rule named " + name + names);
}

std::vector<TargetId> find_rules(const User& user, const std::optional<std::string>& name) {
    if (name == "") return {};
    if (name) return {{"rule", rule_named(user, *name).root, name}};
    std::vector<TargetId> all;
    for (const Rule& rule : rules_of(user)) all.push_back({"rule", os::real_path_if_answering(rule.root), rule.name});
    return all;
}

class Folder final : public tree::Target {
public:
    explicit Folder(const Opening& opening) : rule_(rule_named(opening.user, opening.spec.id.subject())) {
        const Locations& at = opening.user.at;
        for (const std::string& path : {at.state, at.config, at.socket}) {
            std::string real = os::real_path(path);
            if (is_within(real, rule_.root) || is_within(rule_.root, real)) own_paths_.push_back(std::move(real));
        }
        const auto least = opening.spec.options.least_age();
        if (!least || least->value <= rule_.min_age) return;
        rule_.min_age = least->value;
        gc::Setting& setting = *std::ranges::find(rule_.settings, "min_age", &gc::Setting::name);
        setting.value = format_duration(rule_.min_age);
        setting.keeps = rule_.min_age.count();
        setting.source = least->source;
    }

    [[nodiscard]] std::vector<gc::Setting> settings() const override { return rule_.settings; }

    gc::Plan plan(const gc::Job& job) override {
        gc::Plan plan(job.consent);
        tree::Collection& collection = new_collection({.last_look = unfinished_database});
        auto root = os::Dir::open(rule_.root);
        if (!root) {
            plan.warnings.push_back(rule_.root + " does not exist");
            return plan;
        }
        Matcher matcher(rule_, own_paths_);
        auto entries = collection.gather(
            std::move(*root), Kind::entry, [&](const os::Place& place) { return matcher.choose(place); }, job, plan);

        if (entries.empty()) plan.warnings.push_back("nothing below " + rule_.root + " matches " + rule_.match);

        std::vector<std::pair<Time, tree::Entry*>> newest_first;
        newest_first.reserve(entries.size());
        for (tree::Entry& entry : entries) newest_first.emplace_back(entry.newest(job.review), &entry);
        // keep_last goes by mtime even on the schedule: a chmod must not push the newest entries out of it.
        std::ranges::sort(newest_first, std::greater(), [](const auto& dated) {
            return std::tie(dated.second->survey.newest_modified, dated.second->relative);
        });
        std::vector<EntryFacts> facts;
        facts.reserve(entries.size());
        const Time now = wall_clock();
        for (const auto& [time, entry] : newest_first) facts.push_back({gc::age_at(now, time), entry->survey.bytes});

        const std::vector<Reason> reasons = judge_entries(rule_, facts);
        for (std::size_t rank = 0; const auto& [time, entry] : newest_first) {
            gc::Decision decision{reasons[rank++]};
            if (disposable(decision.reason) && matcher.saw_side_file_of(entry->relative)) {
                decision = unfinished_database(Kind::entry, *entry).value_or(decision);
            }
            collection.add(std::move(*entry), {Kind::entry, std::move(decision), time, Reason::entry_too_recent}, plan);
        }
        return plan;
    }

private:
    [[nodiscard]] const std::string& shared_folder() const override { return rule_.root; }

    Rule rule_;
    std::vector<std::string> own_paths_;
};

} // namespace

const TargetType& type() {
    static const TargetType descriptor{
        .token = "rule",
        .title = "rule",
        .of_user = find_rules,
        .flags = {"older_than", "age_by"},
        .config_key = "rule",
        .check_config = [](const os::TomlNode& section, const std::string& home) { read_rules(section, home); },
        .open = [](const Opening& opening) -> std::unique_ptr<gc::Target> { return std::make_unique<Folder>(opening); },
    };
    return descriptor;
}

} // namespace awagc::rules
