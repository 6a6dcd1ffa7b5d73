#include "daemon/targets/rules/target.hpp"

#include "base/quantities.hpp"
#include "daemon/os/deadline.hpp"
#include "daemon/targets/rules/policy.hpp"
#include "daemon/targets/tree/glob.hpp"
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
std::optional<gc::Decision> unfinished_database(const std::string& path) {
    for (const std::string_view ending : side_file_endings) {
        constexpr std::size_t longest_name = 255;
        if (name_of(path).size() + ending.size() > longest_name ||
            !os::stat_path(path + std::string(ending), os::Links::keep))
            continue;
        return gc::Decision{Reason::in_use, "an SQLite database with a " + std::string(ending) + " file"};
    }
    return std::nullopt;
}

/// Adds up disk space, counting a file with several names once.
class SpaceCounter {
public:
    std::uint64_t add(const tree::Entry& entry, const tree::Details* details) {
        total_ += entry.disk_bytes;
        if (details == nullptr) return total_;
        for (const os::Survey::Shared& file : details->shared)
            total_ += counted_.insert(file.id).second ? file.allocated : 0;
        return total_;
    }

private:
    std::uint64_t total_ = 0;
    std::set<os::FileId> counted_;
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
    explicit Folder(const Opening& opening)
        : Target(opening), rule_(rule_named(opening.user, opening.spec.id.subject())) {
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

    [[nodiscard]] std::vector<std::string> bases() const override { return {rule_.root}; }

private:
    void fill(tree::Planning& planning) override {
        const Duration least_age =
            rule_.max_size ? rule_.min_age : std::max(rule_.min_age, rule_.older_than.value_or(Duration()));
        tree::Group* group =
            planning.open(rule_.root, "",
                          {.kind = Kind::entry,
                           .too_recent = Reason::entry_too_recent,
                           .least_age = least_age,
                           .git = rule_.keeps_unsaved_work ? tree::GitRule::unsaved_work : tree::GitRule::nothing,
                           .needs_sizes = rule_.max_size.has_value(),
                           .last_look = [this](const std::string& relative, Time) {
                               return unfinished_database(join(rule_.root, relative));
                           }});
        if (group == nullptr) {
            if (planning.plan.candidates().empty()) planning.plan.warnings.push_back(rule_.root + " does not exist");
            return;
        }
        std::set<std::string, std::less<>> databases;
        group->find([&, matches = tree::matching(rule_.match)](const os::Place& place) {
            if (const auto database =
                    place.entry.type == os::FileType::folder ? std::nullopt : database_of(place.entry.name)) {
                databases.insert(join(place.above, *database));
                return Choice::pass;
            }
            const Choice choice = matches(place);
            return choice == Choice::take && touches_our_files(place) ? Choice::pass : choice;
        });
        if (group->entries().all.empty())
            planning.plan.warnings.push_back("nothing below " + rule_.root + " matches " + rule_.match);
        judge(*group, databases);
        planning.add(*group);
    }

    void judge(tree::Group& group, const std::set<std::string, std::less<>>& databases) const {
        tree::Entries& entries = group.entries();
        std::ranges::sort(entries.all,
                          [&](const auto& one, const auto& other) { return entries.is_newer(one, other); });
        SpaceCounter space;
        for (std::int64_t rank = 0; tree::Entry& entry : entries.all) {
            const bool takes_place = entry.type != os::FileType::symlink && !entries.is_misdated(entry);
            EntryFacts facts{takes_place ? rank++ : rank, {}, space.add(entry, entries.details_of(entry))};
            group.decide(entry, [&](Duration age) -> gc::Decision {
                facts.age = age;
                const Reason reason = judge_entry(rule_, facts);
                if (!disposable(reason) || !databases.contains(entries.relative(entry))) return {reason};
                return unfinished_database(entries.path(entry)).value_or(gc::Decision{reason});
            });
        }
    }

    [[nodiscard]] bool touches_our_files(const os::Place& place) const {
        return std::ranges::any_of(own_paths_, [&](const std::string& own) {
            const std::string path = place.folder.path_of(place.entry.name);
            return is_within(path, own) || is_within(own, path);
        });
    }

    Rule rule_;
    std::vector<std::string> own_paths_;
};

} // namespace

const TargetType& type() {
    static const TargetType descriptor{
        .token = "rule",
        .title = "rule",
        .of_user = find_rules,
        .is_followed = false, // a rule may have been written only to be tried
        .flags = {"older_than", "age_by"},
        .config_key = "rule",
        .check_config = [](const os::TomlNode& section, const std::string& home) { read_rules(section, home); },
        .open = [](const Opening& opening) -> std::unique_ptr<gc::Target> {
            if (opening.spec.options.is_for_undo) return tree::remains_of(opening);
            return std::make_unique<Folder>(opening);
        },
    };
    return descriptor;
}

} // namespace awagc::rules
