#include "daemon/gc/plan.hpp"

#include <algorithm>

namespace awagc::gc {

std::uint64_t key_of(std::string_view name, std::uint64_t inode) {
    constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15; // spreads small numbers over all bits
    return std::hash<std::string_view>()(name) ^ (inode * golden_ratio);
}

Index Plan::add(Candidate candidate, Label label) {
    const Verdict verdict = about(candidate.reason).verdict;
    busy_ |= verdict == Verdict::busy;
    damaged_ |= verdict == Verdict::damaged;
    candidate.label = static_cast<std::uint32_t>(labels_.size());
    labels_.push_back(std::move(label));
    const Index index = add_blob(candidate);
    if (candidates_[index].reason != candidate.reason) labels_.back().message.clear();
    return index;
}

Index Plan::add_blob(const Candidate& candidate) {
    candidates_.push_back(candidate);
    if (confirmed_ != nullptr && disposable(candidate.reason) &&
        !std::ranges::binary_search(*confirmed_, candidate.key)) {
        candidates_.back().reason = Reason::not_confirmed;
    }
    return static_cast<Index>(candidates_.size() - 1);
}

void Plan::spare(Index index, Reason reason, std::string message) {
    Candidate& candidate = candidates_[index];
    candidate.reason = reason;
    busy_ |= about(reason).verdict == Verdict::busy;
    if (candidate.kind != Kind::blob) labels_[candidate.label].message = std::move(message);
}

const Label& Plan::label(Index index, Label& scratch) const {
    const Candidate& candidate = candidates_[index];
    if (candidate.kind != Kind::blob) return labels_[candidate.label];
    label_blob(candidate.label, scratch);
    return scratch;
}

Label Plan::label(Index index) const {
    Label scratch;
    return label(index, scratch);
}

std::vector<Index> Plan::select(Action action) const {
    std::vector<Index> selected;
    for (Index index = 0; index < candidates_.size(); ++index) {
        if (action_of(candidates_[index].reason) == action) selected.push_back(index);
    }
    return selected;
}

Confirmed Plan::offered() const {
    Confirmed keys;
    if (blocked()) return keys;
    for (const Candidate& candidate : candidates_) {
        if (disposable(candidate.reason)) keys.push_back(candidate.key);
    }
    std::ranges::sort(keys);
    return keys;
}

} // namespace awagc::gc
