#include "daemon/targets/cleveragents/files.hpp"

#include "daemon/targets/cleveragents/policy.hpp"

#include <algorithm>
#include <span>

namespace awagc::cleveragents {
namespace {

using tree::Choice;

std::optional<os::Dir> open_folder(const Layout& layout, Kind kind) {
    if (kind == Kind::log && !is_default(layout.logs)) return os::Dir::open(layout.logs.value);
    const auto data = os::Dir::open(layout.data.value);
    return data ? data->descend_within(std::string(token(kind)) + 's') : std::nullopt;
}

Choice choose_checkpoint(const os::Place& place) {
    const auto& [name, type] = place.entry;
    if (place.depth == 0) return Choice::enter;
    const bool is_one = type == os::FileType::regular && name.starts_with("checkpoint_") && name.ends_with(".json");
    return is_one ? Choice::take : Choice::pass;
}

std::string_view plan_of(const tree::Entry& checkpoint) {
    return std::string_view(checkpoint.relative).substr(0, checkpoint.relative.find('/'));
}

} // namespace

std::vector<tree::Entry> Files::gather(Kind kind, const std::function<Choice(const os::Place&)>& choose) const {
    try {
        auto folder = open_folder(layout, kind);
        if (folder) return collection.gather(std::move(*folder), kind, choose, job, plan);
    } catch (const Failure& failure) {
        const std::string path =
            kind == Kind::log ? layout.logs.value : join(layout.data.value, std::string(token(kind)) + 's');
        const bool is_mount = dynamic_cast<const os::MountInTheWay*>(&failure) != nullptr;
        plan.add({.kind = kind, .reason = is_mount ? Reason::mount_point : Reason::unreadable},
                 {.path = path, .message = failure.what()});
    }
    return {};
}

void Files::plan_checkpoints() const {
    const auto limit = settings.checkpoints_per_plan();
    if (!limit) return;
    auto all = gather(Kind::checkpoint, choose_checkpoint);
    std::ranges::sort(all, [](const tree::Entry& one, const tree::Entry& other) {
        if (plan_of(one) != plan_of(other)) return plan_of(one) < plan_of(other);
        return natural_less(one.relative, other.relative);
    });
    const Time now = wall_clock();
    for (auto first = all.begin(); first != all.end();) {
        const auto end = std::ranges::upper_bound(first, all.end(), plan_of(*first), {}, plan_of);
        const std::span of_plan(first, end);
        std::size_t written_last = 0;
        for (std::size_t position = 0; position < of_plan.size(); ++position) {
            const Time time = of_plan[position].survey.newest_modified;
            if (time >= of_plan[written_last].survey.newest_modified) written_last = position;
        }
        for (std::size_t position = 0; position < of_plan.size(); ++position) {
            const Time time = of_plan[position].survey.newest_modified;
            const CheckpointFacts facts{position, of_plan.size(), position == written_last, gc::age_at(now, time)};
            collection.add(
                std::move(of_plan[position]),
                {Kind::checkpoint, judge_checkpoint(facts, *limit, settings.floor()), time, Reason::checkpoint_latest},
                plan);
        }
        first = end;
    }
}

void Files::plan_by_age(Kind kind, std::string_view ending, Reason too_recent, Reason expired) const {
    const auto limit = settings.max_age(kind);
    if (!limit) return;
    auto files = gather(kind, [&](const os::Place& place) {
        const bool is_one = place.entry.type == os::FileType::regular && place.entry.name.ends_with(ending);
        return is_one ? Choice::take : Choice::enter;
    });
    std::ranges::sort(files, {}, &tree::Entry::relative);
    const Time now = wall_clock();
    for (tree::Entry& file : files) {
        const Time time = kind == Kind::backup ? file.newest(job.review) : file.survey.newest_modified;
        collection.add(std::move(file),
                       {kind, {gc::age_at(now, time) > *limit ? expired : too_recent}, time, too_recent}, plan);
    }
}

void Files::plan_logs() const { plan_by_age(Kind::log, ".log", Reason::log_too_recent, Reason::log_expired); }

void Files::plan_backups() const { plan_by_age(Kind::backup, "", Reason::backup_too_recent, Reason::backup_expired); }

} // namespace awagc::cleveragents
