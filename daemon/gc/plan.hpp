#pragma once

#include "daemon/gc/consent.hpp"

#include <functional>
#include <mutex>
#include <unordered_map>

namespace awagc::gc {

/// How many candidates of a bulk kind a target holds, listed or not.
struct Footprint {
    std::uint64_t count = 0;
    std::uint64_t bytes = 0;
};

/// A decision on every candidate of one target.
class Plan {
public:
    /// `consent` is asked about each disposable candidate as it is added, and is not needed after the last.
    explicit Plan(const Consent& consent) : waits_until(consent.undo.header.until), consent_(&consent) {}

    Index add(Candidate candidate, Label label);
    /// Adds a candidate whose label `make_label` makes when it is needed.
    Index add(const Candidate& candidate);
    void block(Kind kind, Reason reason, Label label) {
        add(Candidate{.kind = kind, .reason = reason}, std::move(label));
    }
    /// Counts the space of a folder that goes with the candidate added last.
    void add_disk_bytes(std::uint64_t bytes) { candidates_.back().disk_bytes += bytes; }
    void reserve(std::size_t more) { candidates_.reserve(candidates_.size() + more); }
    /// Gives a candidate another reason. Other threads may be reading other candidates.
    void overrule(Index index, Decision decision);
    void free_at_once(Index index) { candidates_[index].waits = false; }

    [[nodiscard]] const std::vector<Candidate>& candidates() const { return candidates_; }
    [[nodiscard]] const Candidate& operator[](Index index) const { return candidates_[index]; }
    /// Overwrites `label`, whose strings keep their room.
    void label(Index index, Label& label) const;
    [[nodiscard]] Label label(Index index) const;
    [[nodiscard]] std::vector<Index> select(Action action) const;
    [[nodiscard]] bool blocked() const { return busy_ || damaged_; }
    [[nodiscard]] bool busy() const { return busy_; }
    [[nodiscard]] bool damaged() const { return damaged_; }
    /// What confirming this plan confirms.
    [[nodiscard]] Confirmation shown() const;

    /// Fills in an empty label from the candidate's `label` number.
    std::function<void(const Candidate&, Label&)> make_label;
    std::vector<std::string> warnings;
    std::optional<Footprint> footprint;
    /// An earlier sweep left trash that is still to be freed.
    bool has_trash = false;
    /// For those of its candidates that wait.
    Time waits_until;

private:
    struct Overruled {
        std::mutex mutex;
        std::unordered_map<Index, Decision> decisions;
    };

    void note(Reason reason);

    const Consent* consent_;
    std::vector<Candidate> candidates_;
    std::vector<Label> labels_;
    Label scratch_;
    std::unique_ptr<Overruled> overruled_ = std::make_unique<Overruled>();
    bool busy_ = false;
    bool damaged_ = false;
};

} // namespace awagc::gc
