#include "daemon/service/state/enrolment_table.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"

#include <spdlog/spdlog.h>

namespace awagc::service {

EnrolmentTable::EnrolmentTable(StateDatabase& database) : database_(database), followed_(database.followed()) {
    for (auto& [enrolment, status] : database.enrolled()) {
        const std::string key = enrolment.id.key();
        statuses_.emplace(key, std::move(status));
        enrolments_.emplace(key, std::make_shared<const Enrolment>(std::move(enrolment)));
    }
}

std::vector<TargetId> EnrolmentTable::ids() const {
    const std::scoped_lock lock(mutex_);
    std::vector<TargetId> all;
    all.reserve(enrolments_.size());
    for (const auto& [key, enrolment] : enrolments_) all.push_back(enrolment->id);
    return all;
}

std::vector<TargetSpec> EnrolmentTable::specs() const {
    const std::scoped_lock lock(mutex_);
    std::vector<TargetSpec> all;
    all.reserve(enrolments_.size());
    for (const auto& [key, enrolment] : enrolments_) all.push_back(enrolment->spec());
    return all;
}

std::shared_ptr<const Enrolment> EnrolmentTable::find(const std::string& key) const {
    const std::scoped_lock lock(mutex_);
    const auto found = enrolments_.find(key);
    return found == enrolments_.end() ? nullptr : found->second;
}

std::shared_ptr<const Enrolment> EnrolmentTable::before_renaming(const TargetId& id) const {
    const auto identity = empty() || find(id) ? std::nullopt : identity_of(id);
    std::vector<std::shared_ptr<const Enrolment>> alike;
    std::unique_lock lock(mutex_);
    for (const auto& [key, enrolment] : enrolments_) {
        if (identity && std::ranges::contains(enrolment->identities, *identity)) alike.push_back(enrolment);
    }
    lock.unlock();
    const auto gone = std::ranges::find_if(alike, [&](const auto& old) { return identity_of(old->id) != identity; });
    return gone != alike.end() ? *gone : nullptr;
}

TargetStatus EnrolmentTable::status(const TargetId& id) const {
    const std::scoped_lock lock(mutex_);
    const auto found = statuses_.find(id.key());
    return found == statuses_.end() ? TargetStatus() : found->second;
}

std::vector<Followed> EnrolmentTable::followed() const {
    const std::scoped_lock lock(mutex_);
    return followed_;
}

proto::Flags EnrolmentTable::flags_followed_at(const std::string& path) const {
    const std::scoped_lock lock(mutex_);
    const auto depth = [&](const Followed& each) { return is_within(path, each.folder) ? each.folder.size() : 0; };
    const auto nearest = std::ranges::max_element(followed_, {}, depth);
    return nearest != followed_.end() && depth(*nearest) > 0 ? nearest->options.flags : proto::Flags();
}

bool EnrolmentTable::empty() const {
    const std::scoped_lock lock(mutex_);
    return enrolments_.empty() && followed_.empty();
}

void EnrolmentTable::enrol(const Enrolment& enrolment) {
    const std::scoped_lock writing(writing_);
    database_.put({enrolment, status(enrolment.id)});
    const std::scoped_lock lock(mutex_);
    enrolments_.insert_or_assign(enrolment.id.key(), std::make_shared<const Enrolment>(enrolment));
}

void EnrolmentTable::withdraw(const TargetId& id) {
    const std::scoped_lock writing(writing_);
    database_.erase(id);
    const std::scoped_lock lock(mutex_);
    enrolments_.erase(id.key());
    statuses_.erase(id.key());
}

void EnrolmentTable::follow(const Followed& followed) {
    const std::scoped_lock writing(writing_);
    database_.put(followed);
    auto all = database_.followed();
    const std::scoped_lock lock(mutex_);
    followed_ = std::move(all);
}

void EnrolmentTable::unfollow(const std::string& folder) {
    const std::scoped_lock writing(writing_);
    database_.unfollow(folder);
    const std::scoped_lock lock(mutex_);
    std::erase_if(followed_, [&](const Followed& followed) { return followed.folder == folder; });
}

void EnrolmentTable::amend(const Enrolment& enrolment) {
    std::unique_lock lock(mutex_);
    const auto found = enrolments_.find(enrolment.id.key());
    if (found == enrolments_.end() || database_.storage() == Storage::ephemeral) return;
    found->second = std::make_shared<const Enrolment>(enrolment);
    lock.unlock();
    save(enrolment.id);
}

void EnrolmentTable::change_status(const TargetId& id, const std::function<void(TargetStatus&)>& change) {
    constexpr std::size_t visitor_limit = 256; // more projects than anyone has open in editors
    const std::scoped_lock lock(mutex_);
    const auto [entry, is_new] = statuses_.try_emplace(id.key());
    change(entry->second);
    if (is_new) visitors_.push_back(entry->first);
    if (visitors_.size() <= visitor_limit) return;
    if (!enrolments_.contains(visitors_.front())) statuses_.erase(visitors_.front());
    visitors_.pop_front();
}

void EnrolmentTable::save(const TargetId& id) {
    const std::scoped_lock writing(writing_);
    const auto enrolment = find(id);
    try {
        if (enrolment && database_.storage() == Storage::stored) database_.put({*enrolment, status(id)});
    } catch (const Failure& failure) {
        spdlog::warn("{}", inert(failure.what()));
    }
}

} // namespace awagc::service
