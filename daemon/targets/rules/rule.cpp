#include "daemon/targets/rules/rule.hpp"

#include "base/paths.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "daemon/os/stat.hpp"
#include "daemon/targets/tree/find.hpp"
#include "daemon/targets/tree/glob.hpp"

#include <algorithm>
#include <tuple>

namespace awagc::rules {
namespace {

using enum Reason;
using os::TomlNode;
using Role = gc::Setting::Role;

void check_root(const std::string& root, const std::string& home, const TomlNode& node) {
    if (is_within(home, root)) node.reject("root must not be the home folder or one above it");
    for (const std::string& part : split(root, '/')) {
        if (tree::is_repository_or_store(part)) node.reject("root must not be inside " + part);
    }
}

std::string root_in(const TomlNode& node, const std::string& home) {
    std::string root = expand_home(node.string(), home);
    if (!root.starts_with('/') || root.contains('\0')) {
        node.reject("root must be an absolute path, or begin with ~/");
    }
    check_root(normal(root), normal(home), node);
    return root;
}

std::string match_in(const TomlNode& node) {
    try {
        std::ignore = tree::Glob(node.string());
    } catch (const std::invalid_argument& problem) {
        node.reject(std::string("match ") + problem.what());
    }
    return node.string();
}

void read_key(const TomlNode& node, const std::string& home, Rule& rule) {
    gc::Setting setting{
        .name = node.key, .value = node.text, .source = gc::Source::file(node.where), .role = Role::retention};
    if (node.key == "name") {
        rule.name = trim(node.string());
        return;
    }
    if (node.key == "root" || node.key == "match") {
        setting.role = Role::scope;
        setting.value = node.key == "root" ? rule.root = root_in(node, home) : rule.match = match_in(node);
    } else if (node.key == "older_than") {
        rule.older_than = node.duration();
        setting.keeps = rule.older_than->count();
        setting.governs = {entry_expired, entry_too_recent};
    } else if (node.key == "min_age") {
        rule.min_age = node.duration();
        setting.keeps = rule.min_age.count();
        setting.governs = {entry_too_recent};
    } else if (node.key == "keep_last") {
        const auto count = whole_number(node.text);
        if (!count) node.reject("keep_last must be a whole number, 0 or more");
        setting.keeps = rule.keep_last = *count;
        setting.governs = {entry_within_keep_last};
    } else if (node.key == "max_size") {
        rule.max_size = parse_size(node.text);
        if (rule.max_size.value_or(0) == 0)
            node.reject(R"(max_size must be above zero and have a unit, as in "10GiB")");
        setting.keeps = static_cast<std::int64_t>(rule.max_size.value_or(0));
        setting.governs = {entry_over_budget, entry_too_recent};
    } else if (node.key == "unsaved_work") {
        setting.value = lower(trim(node.text));
        if (setting.value != "keep" && setting.value != "delete")
            node.reject(R"(unsaved_work must be "keep" or "delete")");
        rule.keeps_unsaved_work = setting.value == "keep";
        setting.keeps = rule.keeps_unsaved_work ? gc::Setting::keeps_everything : 0;
        setting.governs = {unsaved_work, tracked, entry_expired, entry_over_budget};
    } else {
        node.reject(node.key + " is not a key of a rule, which has name, root, match, older_than, keep_last, "
                               "max_size, min_age and unsaved_work");
    }
    rule.settings.push_back(std::move(setting));
}

Rule read_rule(const TomlNode& table, const std::string& home) {
    Rule rule;
    for (const TomlNode& node : table.members()) read_key(node, home, rule);
    if (rule.name.empty() || rule.root.empty() || rule.match.empty()) table.reject("a rule needs name, root and match");
    if (!rule.older_than && !rule.max_size) table.reject("the rule " + rule.name + " needs older_than or max_size");

    // Enrolment must notice a limit that appears or goes, so each is listed even when it is not given.
    const auto unless_given = [&](const char* name, const char* value, std::int64_t keeps,
                                  std::vector<Reason> governs) {
        if (std::ranges::contains(rule.settings, name, &gc::Setting::name)) return;
        rule.settings.push_back({name, value, {}, Role::retention, keeps, std::move(governs)});
    };
    unless_given("older_than", "none", INT64_MAX, {});
    unless_given("max_size", "none", INT64_MAX, {});
    unless_given("keep_last", "0", 0, {});
    unless_given("unsaved_work", "keep", INT64_MAX, {unsaved_work, tracked});
    unless_given("min_age", "1h", rule.min_age.count(), {entry_too_recent});
    std::ranges::sort(rule.settings, std::greater(),
                      [](const gc::Setting& one) { return std::tie(one.role, one.name); });
    return rule;
}

} // namespace

Rule resolved(Rule rule, const std::string& home) {
    gc::Setting& setting = *std::ranges::find(rule.settings, "root", &gc::Setting::name);
    const TomlNode line{.where = setting.source.where};
    try {
        setting.value = rule.root = os::real_path(rule.root);
    } catch (const Failure& failure) {
        line.reject(failure.what());
    }
    check_root(rule.root, os::real_path(home), line);
    return rule;
}

std::vector<Rule> read_rules(const TomlNode& array, const std::string& home) {
    if (array.type != TomlNode::Type::array) array.reject("each rule begins with [[rule]], in double brackets");
    std::vector<Rule> rules;
    for (const TomlNode& table : array.children) {
        Rule rule = read_rule(table, home);
        if (std::ranges::contains(rules, rule.name, &Rule::name)) {
            std::ranges::find(table.children, "name", &TomlNode::key)->reject("another rule is named " + rule.name);
        }
        rules.push_back(std::move(rule));
    }
    return rules;
}

} // namespace awagc::rules
