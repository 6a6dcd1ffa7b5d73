#include "daemon/service/follower.hpp"

#include <spdlog/spdlog.h>

namespace awagc::service {

std::vector<std::string> Follower::follow(const proto::Selection& selection) {
    std::vector<std::string> folders;
    for (std::string& folder : finder_.folders_of(selection)) {
        const std::scoped_lock lock(mutex_);
        Followed record{folder, {selection.flags, selection.env}, {}, wall_clock()};
        for (const Followed& other : enrolments_.followed()) {
            record.withdrawn.append_range(other.withdrawn);
            // As with a second `add`, leaving the flags out is no reason to keep less.
            if (other.folder == folder && selection.flags.given().empty()) record.options.flags = other.options.flags;
        }
        std::ranges::sort(record.withdrawn);
        record.withdrawn.erase(std::ranges::unique(record.withdrawn).begin(), record.withdrawn.end());
        enrolments_.follow(record);
        folders.push_back(std::move(folder));
    }
    return folders;
}

std::vector<std::string> Follower::unfollow(const std::function<bool(const std::string& folder)>& is_meant) {
    const std::scoped_lock lock(mutex_);
    std::vector<std::string> folders;
    for (const Followed& followed : enrolments_.followed()) {
        if (is_meant(followed.folder)) enrolments_.unfollow(folders.emplace_back(followed.folder));
    }
    return folders;
}

void Follower::change_each(const std::function<bool(Followed&)>& change) {
    const std::scoped_lock lock(mutex_);
    for (Followed& followed : enrolments_.followed()) {
        if (change(followed)) enrolments_.follow(followed);
    }
}

void Follower::remember_withdrawn(const TargetId& id) {
    const auto enrolment = enrolments_.find(id);
    std::vector<std::string> names = enrolment ? enrolment->identities : std::vector<std::string>();
    names.push_back(id.key());
    for (const std::string& name : names) {
        change_each([&](Followed& followed) {
            if (std::ranges::contains(followed.withdrawn, name)) return false;
            followed.withdrawn.push_back(name);
            return true;
        });
    }
}

bool Follower::was_withdrawn(const TargetId& id) const {
    const auto is_its = [key = id.key(), identity = identity_of(id)](const std::string& name) {
        return name == key || name == identity;
    };
    return std::ranges::any_of(enrolments_.followed(), [&](const Followed& followed) {
        return std::ranges::any_of(followed.withdrawn, is_its);
    });
}

void Follower::catch_up(const Followed& followed, const os::Halt& halt) {
    change_each([&](Followed& each) {
        if (each.folder == followed.folder) each.searched_at = wall_clock();
        return each.folder == followed.folder;
    });
    const proto::Selection selection{.env = followed.options.env, .flags = followed.options.flags};
    const auto config = config_.read();
    gc::Listener nobody;
    Search search{halt, nobody};
    std::vector<TargetSpec> found;
    os::run_at(os::Priority::background, [&] { found = finder_.below(selection, *config, followed.folder, search); });

    const auto is_wanted = [&](const TargetId& id) {
        const auto all = enrolments_.followed();
        return types_.find(id.type)->is_followed && !enroller_.has(id) && !was_withdrawn(id) &&
               std::ranges::contains(all, followed.folder, &Followed::folder);
    };
    for (TargetSpec& spec : found) enroller_.keep_options_if_renamed(spec);
    const auto round = opener_.round_of(found);
    for (const TargetSpec& spec : found) {
        try {
            if (!is_wanted(spec.id)) continue;
            opener_.with_target(spec, *config, *round, halt, [&](const OpenTarget& open) {
                if (!open.enrolment) enroller_.enrol(open, nobody, Enroller::Mode::record);
            });
        } catch (const Failure& failure) {
            spdlog::warn("{}: not enrolled: {}", inert(spec.id.title()), inert(failure.what()));
        }
    }

    for (const TargetSpec& spec : enrolments_.specs()) {
        // One with flags of its own stays, since it would come back without them.
        const bool is_as_followed = spec.id.is_project() && is_within(spec.id.root, followed.folder) &&
                                    spec.options.flags == finder_.spec_of(spec.id, selection).options.flags;
        if (is_as_followed && os::peek(parent_of(spec.id.root)) && !os::peek(spec.id.root, os::Links::keep))
            enroller_.withdraw(spec.id, halt);
    }
}

} // namespace awagc::service
