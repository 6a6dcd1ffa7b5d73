#pragma once

#include "proto/reasons.hpp"
#include "proto/time.hpp"

#include <functional>
#include <string>
#include <vector>

namespace awagc::gc {

/// What people know a candidate by.
struct Label {
    std::string id;
    std::string path;
    /// Says more than the reason's explanation, or is empty.
    std::string message;
    /// What the candidate is aged by.
    std::optional<Time> time;
};

/// Small, since a store can have millions; its label is in the plan.
struct Candidate {
    Kind kind{};
    Reason reason{};
    /// Tells it from the target's other candidates, and from whatever takes its name later.
    std::uint64_t key = 0;
    /// As awa accounts them.
    std::uint64_t bytes = 0;
    /// What removing it releases.
    std::uint64_t disk_bytes = 0;
    std::uint32_t label = 0;
};

std::uint64_t key_of(std::string_view name, std::uint64_t inode = 0);

/// The keys of the candidates that a person was shown as going, sorted.
using Confirmed = std::vector<std::uint64_t>;

/// A candidate's position in its plan.
using Index = std::uint32_t;

struct Footprint {
    std::uint64_t blob_count = 0;
    std::uint64_t blob_bytes = 0;
};

/// A decision on every candidate of one target.
class Plan {
public:
    /// With `confirmed`, a disposable candidate that is not among them is added as `not-confirmed`.
    explicit Plan(const Confirmed* confirmed = nullptr) : confirmed_(confirmed) {}

    Index add(Candidate candidate, Label label);
    void block(Kind kind, Reason reason, Label label) { add({.kind = kind, .reason = reason}, std::move(label)); }
    /// Adds a blob, whose `label` is a number that `label_blob` understands.
    Index add_blob(const Candidate& candidate);
    /// Counts the space of a folder that goes with the candidate added last.
    void add_disk_bytes(std::uint64_t bytes) { candidates_.back().disk_bytes += bytes; }
    void reserve(std::size_t more) { candidates_.reserve(candidates_.size() + more); }
    /// Keeps a candidate after all. Other threads may be reading other candidates.
    void spare(Index index, Reason reason, std::string message);

    [[nodiscard]] const std::vector<Candidate>& candidates() const { return candidates_; }
    [[nodiscard]] const Candidate& operator[](Index index) const { return candidates_[index]; }
    /// `scratch` may be used to hold the result.
    [[nodiscard]] const Label& label(Index index, Label& scratch) const;
    [[nodiscard]] Label label(Index index) const;
    [[nodiscard]] std::vector<Index> select(Action action) const;
    [[nodiscard]] bool blocked() const { return busy_ || damaged_; }
    [[nodiscard]] bool busy() const { return busy_; }
    [[nodiscard]] bool damaged() const { return damaged_; }
    /// What confirming this plan confirms.
    [[nodiscard]] Confirmed offered() const;

    std::function<void(std::uint32_t, Label&)> label_blob;
    std::vector<std::string> warnings;
    std::optional<Footprint> footprint;
    /// An earlier sweep left trash that is still to be freed.
    bool has_trash = false;

private:
    const Confirmed* confirmed_;
    std::vector<Candidate> candidates_;
    std::vector<Label> labels_;
    bool busy_ = false;
    bool damaged_ = false;
};

} // namespace awagc::gc
