#pragma once

#include "daemon/gc/ledger.hpp"

#include <unordered_set>

namespace awagc::gc {

/// The one way out of a target, for one sweep and one base. What goes through it is either freed, or recorded and
/// held for the undo window. Either way it leaves in one step.
class WayOut {
public:
    enum class Trash : std::uint8_t {
        /// A file is unlinked, and a folder is renamed where it is. Any thread may call `take`.
        beside,
        /// All is renamed into the own folder, which is quickest for a guard that shuts writers out.
        gathered,
    };

    WayOut(os::Dir base, Trash trash) : base_(std::move(base)), style_(trash) {}

    /// Records which of these candidates are to wait, unless they are recorded already. It must precede their
    /// `take`. `complete` may add to each record.
    using Complete = std::function<void(Index, WaitingItem&)>;
    void record(const Job& job, const Plan& plan, const std::vector<Index>& candidates, const Complete& complete = {});

    /// Takes out the file or folder that is the candidates from `first` up to `end`, if it is still `judged`.
    /// The caller enters them in the ledger. Returns whether it is held.
    bool take(const os::Dir& parent, const os::DirEntry& entry, std::optional<os::FileId> judged, Ledger& ledger,
              Index first, Index end);
    /// Null if nothing is recorded, as on a disk too full for that.
    [[nodiscard]] const UndoBatch* batch() const { return batch_ && !disk_is_full_ ? &*batch_ : nullptr; }

    /// Adds trash that an earlier sweep left.
    void add_leftover(std::string relative) { trash_.push_back(std::move(relative)); }
    [[nodiscard]] bool has_trash() const { return !trash_.empty(); }
    /// Frees the trash. `first` is called on each piece, and keeps it by throwing a `Failure`.
    using BeforeFreeing = std::function<void(const os::Dir& parent, const std::string& trash)>;
    void free(const Job& job, Ledger& ledger, const BeforeFreeing& first = {});

private:
    /// A rename scans the folder that it moves into, so what is gathered goes into many small ones.
    struct Bins {
        std::optional<os::Dir> folder;
        std::optional<os::Dir> bin;
        std::size_t count = 0;

        const os::Dir& next();
    };

    void hold(const os::Dir& parent, const os::DirEntry& entry, std::optional<os::FileId> judged,
              const Candidate& candidate);
    void gather(const os::Dir& parent, const os::DirEntry& entry, std::optional<os::FileId> judged);
    void put_beside(const os::Dir& parent, const os::DirEntry& entry, std::optional<os::FileId> judged);
    void free_at_once(const os::Dir& parent, const os::DirEntry& entry, std::optional<os::FileId> judged);

    os::Dir base_;
    Trash style_;
    std::optional<UndoBatch> batch_;
    std::unordered_set<std::uint64_t> recorded_;
    bool disk_is_full_ = false;
    Bins held_bulk_;
    Bins gathered_;
    std::mutex mutex_;
    /// Relative to the base.
    std::vector<std::string> trash_;
};

/// The name under which a candidate waits in its batch.
std::string slot_of(const Candidate& candidate);

} // namespace awagc::gc
