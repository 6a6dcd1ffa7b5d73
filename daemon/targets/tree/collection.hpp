#pragma once

#include "daemon/gc/ledger.hpp"
#include "daemon/gc/protection.hpp"
#include "daemon/os/processes.hpp"
#include "daemon/targets/tree/find.hpp"
#include "daemon/targets/tree/recent.hpp"

#include <deque>

/// Files and folders that are kept or removed whole, with no guard but a last look.
namespace awagc::tree {

struct Entry {
    /// Owned by the collection.
    const os::Dir* base = nullptr;
    std::string relative;
    os::Survey survey;
    /// A process that has some part of it open.
    std::optional<pid_t> holder;

    [[nodiscard]] std::string path() const { return base->path_of(relative); }
    /// A copy keeps its original's mtime, so where nobody reviews the plan its ctime counts too.
    [[nodiscard]] Time newest(gc::Review review) const {
        const bool wary = review == gc::Review::none;
        return wary ? std::max(survey.newest_modified, survey.newest_arrived) : survey.newest_modified;
    }
};

/// What protects an entry that the policy would let go.
std::optional<gc::Decision> protection_of(const Entry& entry);

/// The entries of one plan, from finding them to freeing them.
class Collection {
public:
    /// A target's own part in a removal. Both may be called on several threads at once.
    struct Hooks {
        /// Asked just before the removal, after the protections.
        std::function<std::optional<gc::Decision>(Kind, const Entry&)> last_look;
        /// Called before a trash folder is freed, which it may prevent by throwing a `Failure`.
        std::function<void(const os::Dir& parent, const std::string& trash)> before_freeing;
    };

    explicit Collection(Hooks hooks = {}) : hooks_(std::move(hooks)) {}

    /// Finds and surveys the entries below `base`. What hides entries is added to the plan, as of `kind`.
    std::vector<Entry> gather(os::Dir base, Kind kind, const std::function<Choice(const os::Place&)>& choose,
                              const gc::Job& job, gc::Plan& plan);

    struct Judgement {
        Kind kind{};
        gc::Decision decision;
        Time time;
        /// Its reason if the last look finds that it has changed.
        Reason once_changed{};
    };
    /// Adds a candidate. A protection overrules a decision that it may go.
    void add(Entry entry, Judgement judgement, gc::Plan& plan);

    void execute(const gc::Job& job, gc::Ledger& ledger);
    void free_trash(const gc::Job& job, gc::Ledger& ledger);

private:
    struct Doomed {
        gc::Index index;
        Entry entry;
        Reason once_changed;
    };
    struct Trash {
        const os::Dir* base;
        std::string relative;
    };

    std::optional<Entry> look(const os::Dir& base, const os::Dir& parent, std::string relative, const os::Halt& halt);
    void remove(const Doomed& doomed, const gc::Job& job, gc::Ledger& ledger);
    void move_to_trash(const os::Dir& parent, const Entry& entry);

    Hooks hooks_;
    std::deque<os::Dir> bases_;
    Recent<os::OpenFiles> open_files_{os::OpenFiles::scan};
    std::vector<Doomed> doomed_;
    std::mutex trash_mutex_;
    std::vector<Trash> trash_;
};

} // namespace awagc::tree
