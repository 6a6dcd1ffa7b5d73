#pragma once

#include "daemon/gc/way_out.hpp"
#include "daemon/targets/tree/enclosing.hpp"
#include "daemon/targets/tree/entries.hpp"
#include "daemon/targets/tree/recent.hpp"

namespace awagc::tree {

/// How the entries of one group are treated.
struct Treatment {
    Kind kind{};
    /// The reason of one that changes during the sweep.
    Reason too_recent{};
    /// Nothing younger goes. Nothing at all does if this is `Duration::max()`, and the entries are only sized.
    Duration least_age{};
    GitRule git = GitRule::unsaved_work;
    gc::Wait wait = gc::Wait::if_undoable;
    std::uint8_t row = 0;
    /// Whether sizes decide what goes, so that an entry must be measured even while it is too young to.
    bool needs_sizes = false;
    /// The target's own part in the last look, given the entry's relative path and its date. Called on several threads
    /// at once.
    std::function<std::optional<gc::Decision>(const std::string&, Time)> last_look;
    /// For the labels of entries that have none of their own.
    std::string description;
    std::string remedy;
};

/// The folder entries that were too young to go, so that the schedule need not walk one again until it could be due.
struct YoungEntries {
    struct Known {
        Entry entry;
        Time top_modified;
    };
    std::unordered_map<std::string, Known> by_path;

    [[nodiscard]] std::size_t bytes() const { return by_path.size() * 256; }
};

/// What the groups of one plan share.
struct Scene {
    gc::Job job;
    proto::AgeBy age_by;
    /// For the plan, and for the last looks.
    Once<os::OpenFiles>& open_files;
    Recent<os::OpenFiles>& open_files_now;
    /// Null in a plan that may delete, or that a person sees.
    const YoungEntries* known;
    /// Null where nothing is remembered.
    YoungEntries* young;
};

/// The entries of one kind below one folder, from finding them to freeing them.
class Group {
public:
    /// `base` is where they would wait: `top`, or a folder above it.
    Group(const Scene& scene, os::Dir base, os::Dir top, Treatment treatment);

    /// Finds the entries and looks at each.
    void find(const Choose& choose);
    /// The same in steps, for entries that were found some other way.
    void add(std::string_view relative, os::FileType type, Time moved = Time::min());
    void look(Found found);

    [[nodiscard]] const os::Dir& top() const { return top_; }
    [[nodiscard]] Entries& entries() const { return *entries_; }
    [[nodiscard]] std::shared_ptr<const Entries> shared_entries() const { return entries_; }
    /// Gives an entry the policy's reason, which `policy` works out from an age. If only the entry's arrival keeps
    /// it, that is the reason instead.
    void decide(Entry& entry, const std::function<gc::Decision(Duration age)>& policy);
    /// Lists the entries by name, and lets go those that are older than the least age.
    void decide_by_age(Reason expired);
    void overrule(Entry& entry, gc::Decision decision);
    /// Adds the entries to the plan. Whatever protects one overrules a decision that it may go.
    /// `first_label` is the number of entries in the plan's groups before this one.
    void add_to(gc::Plan& plan, std::uint32_t first_label);

    void execute(gc::Ledger& ledger);
    void free_trash(gc::Ledger& ledger);

private:
    void look_at_entry(Entry& entry, os::LastFolder& parents, std::mutex& mutex);
    [[nodiscard]] const YoungEntries::Known* still_young(const Entry& entry, const os::Dir& parent, Time too_new) const;
    [[nodiscard]] gc::Candidate candidate_of(const Entry& entry) const;

    void protect();
    void protect_what_symlinks_point_to();
    [[nodiscard]] bool is_spared(const Entry& entry) const;

    [[nodiscard]] std::vector<gc::WaitingItem::Attachment> registrations_of(const Entry& entry) const;
    [[nodiscard]] Entry& entry_of(gc::Index index) const { return entries_->all[index - first_candidate_]; }
    void remove(gc::Index index, EnclosingRepositories& enclosing, gc::Ledger& ledger);
    std::optional<gc::Decision> last_look(const Entry& judged, const Look& now, EnclosingRepositories& enclosing) const;

    const Scene& scene_;
    std::string base_path_;
    os::Dir top_;
    std::uint64_t top_key_;
    Treatment treatment_;
    std::shared_ptr<Entries> entries_;
    Found found_;
    gc::Index first_candidate_ = 0;
    gc::WayOut way_out_;
    /// Whether any trash may hold a worktree, which takes a walk to find.
    bool trash_has_worktrees_ = false;
};

} // namespace awagc::tree
