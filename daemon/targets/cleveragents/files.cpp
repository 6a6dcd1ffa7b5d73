#include "daemon/targets/cleveragents/files.hpp"

#include "base/text.hpp"
#include "daemon/targets/cleveragents/policy.hpp"

namespace awagc::cleveragents {
namespace {

using tree::Choice;
using tree::Entry;

Choice choose_checkpoint(const os::Place& place) {
    const auto& [name, type] = place.entry;
    if (place.depth == 0) return Choice::enter;
    const bool is_one = type == os::FileType::regular && name.starts_with("checkpoint_") && name.ends_with(".json");
    return is_one ? Choice::take : Choice::pass;
}

/// `by_name` are the checkpoints of one plan.
void judge_plan(tree::Group& group, const std::vector<Entry*>& by_name, std::int64_t limit, Duration min_age) {
    const tree::Entries& entries = group.entries();
    const auto is_newer = [&](const Entry* one, const Entry* other) { return entries.is_newer(*one, *other); };
    std::vector<Entry*> newest_first = by_name;
    std::erase_if(newest_first, [&](const Entry* entry) { return entries.is_misdated(*entry); });
    std::ranges::sort(newest_first, is_newer);
    for (std::size_t older = 0; Entry* entry : by_name) {
        CheckpointFacts facts{.by_name = {older, by_name.size() - 1 - older}};
        ++older;
        if (!entries.is_misdated(*entry)) {
            const auto newer = static_cast<std::size_t>(std::ranges::lower_bound(newest_first, entry, is_newer) -
                                                        newest_first.begin());
            facts.by_time = {newest_first.size() - 1 - newer, newer};
        }
        group.decide(*entry, [&](Duration age) {
            facts.age = age;
            return judge_checkpoint(facts, limit, min_age);
        });
    }
}

void plan_by_age(tree::Group* group, std::string_view ending, Reason expired, tree::Planning& planning) {
    if (group == nullptr) return;
    group->find([&](const os::Place& place) {
        return place.entry.type == os::FileType::regular && place.entry.name.ends_with(ending) ? Choice::take
                                                                                               : Choice::enter;
    });
    group->decide_by_age(expired);
    planning.add(*group);
}

} // namespace

void plan_checkpoints(const Layout& layout, const Settings& settings, tree::Planning& planning) {
    const auto limit = settings.checkpoints_per_plan();
    if (!limit) return;
    tree::Group* group = planning.open(layout.data.value, "checkpoints",
                                       {Kind::checkpoint, Reason::checkpoint_too_recent, settings.floor()});
    if (group == nullptr) return;
    group->find(choose_checkpoint);

    tree::Entries& entries = group->entries();
    std::ranges::sort(entries.all, natural_less, [&](const Entry& entry) { return entries.relative(entry); });
    std::map<std::string, std::vector<Entry*>> by_plan;
    for (Entry& entry : entries.all) by_plan[parent_of(entries.relative(entry))].push_back(&entry);
    for (const auto& [plan, checkpoints] : by_plan) judge_plan(*group, checkpoints, *limit, settings.floor());
    planning.add(*group);
}

void plan_logs(const Layout& layout, const Settings& settings, tree::Planning& planning) {
    const auto limit = settings.max_age(Kind::log);
    if (!limit) return;
    const tree::Treatment treatment{Kind::log, Reason::log_too_recent, *limit};
    plan_by_age(layout.named_logs ? planning.open(layout.named_logs->value, "", treatment)
                                  : planning.open(layout.data.value, "logs", treatment),
                ".log", Reason::log_expired, planning);
}

void plan_backups(const Layout& layout, const Settings& settings, tree::Planning& planning) {
    const auto limit = settings.max_age(Kind::backup);
    if (!limit) return;
    plan_by_age(planning.open(layout.data.value, "backups", {Kind::backup, Reason::backup_too_recent, *limit}), "",
                Reason::backup_expired, planning);
}

} // namespace awagc::cleveragents
