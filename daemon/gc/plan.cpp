#include "daemon/gc/plan.hpp"

namespace awagc::gc {

Index Plan::add(Candidate candidate, Label label) {
    candidate.has_label = true;
    candidate.label = static_cast<std::uint32_t>(labels_.size());
    labels_.push_back(std::move(label));
    return add(candidate);
}

Index Plan::add(const Candidate& candidate) {
    const auto index = static_cast<Index>(candidates_.size());
    candidates_.push_back(candidate);
    note(candidate.reason);
    if (!disposable(candidate.reason)) return index;

    std::optional<Decision> objection;
    if (consent_->pins->may_cover(candidate.kind)) {
        label(index, scratch_);
        objection = consent_->pins->objection_to(candidate.kind, scratch_);
    }
    if (!objection) objection = consent_->objection_to(candidate);
    objection ? overrule(index, std::move(*objection))
              : static_cast<void>(candidates_.back().waits = consent_->undo.holds(candidate.wait));
    return index;
}

void Plan::note(Reason reason) {
    const Group group = about(reason).group;
    if (group == Group::busy) busy_ = true;
    if (group == Group::damaged) damaged_ = true;
}

void Plan::overrule(Index index, Decision decision) {
    candidates_[index].reason = decision.reason;
    if (!disposable(decision.reason)) free_at_once(index);
    note(decision.reason);
    if (is_bulk(candidates_[index].kind) && decision.message.empty()) return;
    const std::scoped_lock lock(overruled_->mutex);
    overruled_->decisions.insert_or_assign(index, std::move(decision));
}

void Plan::label(Index index, Label& label) const {
    const Candidate& candidate = candidates_[index];
    if (candidate.has_label) {
        label = labels_[candidate.label];
    } else {
        for (std::string* text : {&label.id, &label.path, &label.message, &label.remedy, &label.description}) {
            text->clear();
        }
        label.time.reset();
        make_label(candidate, label);
    }
    const std::scoped_lock lock(overruled_->mutex);
    if (const auto found = overruled_->decisions.find(index); found != overruled_->decisions.end()) {
        label.message = found->second.message;
        label.remedy = found->second.remedy;
    }
}

Label Plan::label(Index index) const {
    Label result;
    label(index, result);
    return result;
}

std::vector<Index> Plan::select(Action action) const {
    std::vector<Index> selected;
    for (Index index = 0; index < candidates_.size(); ++index) {
        if (action_of(candidates_[index].reason) == action) selected.push_back(index);
    }
    return selected;
}

Confirmation Plan::shown() const {
    std::vector<std::uint64_t> keys;
    if (blocked()) return Confirmation::only({});
    keys.reserve(static_cast<std::size_t>(std::ranges::count_if(candidates_, disposable, &Candidate::reason)));
    for (const Candidate& candidate : candidates_) {
        if (disposable(candidate.reason)) keys.push_back(candidate.key);
    }
    return Confirmation::only(std::move(keys));
}

} // namespace awagc::gc
