#include "daemon/service/roster.hpp"

#include "proto/text.hpp"

#include <spdlog/spdlog.h>

namespace awagc::service {

Roster::Roster(State& state) : state_(state) {
    for (auto& [enrolment, standing] : state.members()) {
        const std::string key = enrolment.address.key();
        standings_.emplace(key, std::move(standing));
        enrolments_.emplace(key, std::move(enrolment));
    }
}

std::vector<Address> Roster::addresses() const {
    const std::scoped_lock lock(mutex_);
    std::vector<Address> all;
    all.reserve(enrolments_.size());
    for (const auto& [key, enrolment] : enrolments_) all.push_back(enrolment.address);
    return all;
}

std::vector<Enrolment> Roster::enrolments() const {
    const std::scoped_lock lock(mutex_);
    std::vector<Enrolment> all;
    all.reserve(enrolments_.size());
    for (const auto& [key, enrolment] : enrolments_) all.push_back(enrolment);
    return all;
}

std::optional<Enrolment> Roster::enrolment(const std::string& key) const {
    const std::scoped_lock lock(mutex_);
    const auto found = enrolments_.find(key);
    return found == enrolments_.end() ? std::nullopt : std::optional(found->second);
}

Standing Roster::standing(const std::string& key) const {
    const std::scoped_lock lock(mutex_);
    const auto found = standings_.find(key);
    return found == standings_.end() ? Standing() : found->second;
}

bool Roster::empty() const {
    const std::scoped_lock lock(mutex_);
    return enrolments_.empty();
}

void Roster::enrol(const Member& member) {
    state_.put(member);
    const std::scoped_lock lock(mutex_);
    enrolments_.insert_or_assign(member.enrolment.address.key(), member.enrolment);
    standings_.insert_or_assign(member.enrolment.address.key(), member.standing);
}

void Roster::amend(const Enrolment& enrolment) {
    const std::string key = enrolment.address.key();
    spdlog::info("{}: recording a longer retention", inert(enrolment.address.title()));
    std::unique_lock lock(mutex_);
    enrolments_.insert_or_assign(key, enrolment);
    lock.unlock();
    try {
        save(key);
    } catch (const Failure& failure) {
        spdlog::warn("{}", inert(failure.what()));
    }
}

void Roster::withdraw(const std::string& key) {
    state_.erase(key);
    const std::scoped_lock lock(mutex_);
    enrolments_.erase(key);
    standings_.erase(key);
}

void Roster::set_standing(const std::string& key, Standing standing) {
    constexpr std::size_t visitor_limit = 256; // more projects than anyone has open in editors
    const std::scoped_lock lock(mutex_);
    if (standings_.insert_or_assign(key, std::move(standing)).second) visitors_.push_back(key);
    if (visitors_.size() <= visitor_limit) return;
    if (!enrolments_.contains(visitors_.front())) standings_.erase(visitors_.front());
    visitors_.pop_front();
}

void Roster::save(const std::string& key) {
    if (auto found = enrolment(key)) state_.put({std::move(*found), standing(key)});
}

} // namespace awagc::service
