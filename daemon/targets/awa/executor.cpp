#include "daemon/targets/awa/executor.hpp"

#include "daemon/targets/awa/marks.hpp"
#include "daemon/targets/awa/pointers.hpp"

#include <algorithm>
#include <map>

namespace awagc::awa {
namespace {

using gc::Index;

class Executor {
public:
    Executor(const Basis& basis, gc::WayOut& way_out, const gc::Job& job, gc::Ledger& ledger)
        : store_(basis.store), seen_(basis.seen), positions_(basis.positions), way_out_(way_out), job_(job),
          ledger_(ledger), total_(ledger.plan().select(Action::remove).size()) {}

    void run() {
        way_out_.record(job_, ledger_.plan(), ledger_.plan().select(Action::remove));
        const std::vector<Record*> survivors = remove_records();
        if (positions_.lists_every_blob && blobs_may_go(survivors)) remove_blobs();
        for (Index index = positions_.first_temp; const Temp& temp : seen_.facts.temps) {
            if (goes(index)) attempt(index, index + 1, [&] { put(temp, index); });
            ++index;
        }
    }

private:
    [[nodiscard]] bool goes(Index index) const { return disposable(ledger_.plan()[index].reason); }

    [[nodiscard]] std::size_t going(Index first, Index end) const {
        std::size_t count = 0;
        for (; first < end; ++first) count += goes(first) ? 1 : 0;
        return count;
    }

    void fail(Index first, Index end, const Failure& failure) {
        for (; first < end; ++first) {
            if (goes(first)) ledger_.failed(first, failure.what());
        }
    }

    /// Runs one step, which removes the candidates from `first` up to `end`, and accounts for them.
    bool attempt(Index first, Index end, const std::function<void()>& step) {
        job_.halt.check();
        job_.listener.progressed("deleting", done_, total_);
        done_ += end - first;
        try {
            step();
        } catch (const Failure& failure) {
            fail(first, end, failure);
            return false;
        }
        for (; first < end; ++first) ledger_.deleted(first);
        return true;
    }

    [[nodiscard]] static os::Dir open(const os::Dir& parent, std::string_view relative) {
        auto folder = parent.descend(relative);
        if (!folder) throw SystemFailure(ENOENT, "open", parent.path_of(relative));
        return std::move(*folder);
    }

    void put(const Item& item, Index index) {
        way_out_.take(open(store_, item.folder), {item.name, item.survey.top.type}, item.survey.top.id, ledger_, index,
                      index + 1);
    }

    /// Whether these candidates all go, and all the same way.
    [[nodiscard]] bool go_together(Index first, Index end) const {
        const auto& plan = ledger_.plan();
        for (Index index = first; index < end; ++index) {
            if (!goes(index) || plan[index].waits != plan[first].waits) return false;
        }
        return first < end;
    }

    /// Returns the records with blobs that should have gone and did not.
    std::vector<Record*> remove_records() {
        for (Index index = positions_.first_record; const Record& record : seen_.facts.records) {
            if (!goes(index++) && record.kind == Kind::run) staying_runs_.emplace(record.name, record.summary.key);
        }
        std::vector<Record*> survivors;
        for (Index index = positions_.first_record; Record& record : seen_.facts.records) {
            const auto remove = [&] {
                if (record.kind == Kind::run) remove_pointer(record.summary.key, ledger_.plan()[index].waits);
                put(record, index);
            };
            if (goes(index) && !attempt(index, index + 1, remove) && record.holds_blobs()) survivors.push_back(&record);
            ++index;
        }
        return survivors;
    }

    void remove_pointer(const Digest& key, bool waits) {
        const std::string path = pointer_path(to_hex(key));
        const auto folder = store_.descend(parent_of(path));
        const auto file = folder ? folder->file(name_of(path)) : std::nullopt;
        if (!folder || !file) return;
        try {
            const std::string run = parse_pointer(file->contents(record_size_limit));
            const auto named = staying_runs_.find(run);
            if (named != staying_runs_.end() && named->second == key) return;
            if (waits && way_out_.batch() != nullptr && hold_pointer(*folder, to_hex(key), run, *way_out_.batch()))
                return;
        } catch (const InvalidRecord&) { // NOLINT(bugprone-empty-catch): it names no run that stays
        }
        folder->unlink(name_of(path));
    }

    /// Spares the blobs of the survivors, and waits until no power cut can bring back any other record.
    bool blobs_may_go(const std::vector<Record*>& survivors) {
        if (going(positions_.first_blob, positions_.first_temp) == 0) return false;
        try {
            if (!survivors.empty()) spare_blobs_of(survivors);
            sync_records(store_, job_.halt);
            return true;
        } catch (const Failure& failure) {
            fail(positions_.first_blob, positions_.first_temp, failure);
            return false;
        }
    }

    void spare_blobs_of(const std::vector<Record*>& survivors) {
        seen_.need_manifests(store_, survivors, job_);
        Marks marks(store_, seen_, job_.halt);
        for (const Record* record : survivors) {
            if (!marks.add(*record)) continue;
            throw Failure(Exit::failed, "it may belong to " + store_.path_of(record->relative()) +
                                            ", which could be neither removed nor read");
        }
        Index index = positions_.first_blob;
        seen_.blobs.each([&](const Blob& blob) {
            if (goes(index) && marks.reach(blob.id) == Reach::referenced)
                ledger_.spared(index, {Reason::blob_referenced});
            ++index;
        });
    }

    void remove_blobs() {
        Index first = positions_.first_blob;
        for (const Shard& shard : seen_.blobs.shards) {
            Index end = first;
            for (const Leaf& leaf : shard.leaves) end += static_cast<Index>(leaf.blobs.size());
            if (going(first, end) > 0) remove_from_shard(shard, first, end);
            first = end;
        }
    }

    /// Whether a folder holds only what was listed. One that changed too lately to tell is listed again.
    static bool as_listed(const os::Dir& parent, const BlobFolder& folder, std::size_t entries) {
        try {
            const auto stat = parent.stat(folder.name());
            if (folder.has_stranger || !stat || stat->stamp() != folder.stamp || stat->mount_root) return false;
            return folder.settled || open(parent, folder.name()).list().size() == entries;
        } catch (const Failure&) {
            return false;
        }
    }

    void remove_from_shard(const Shard& shard, Index first, Index end) {
        std::optional<os::Dir> top;
        std::optional<os::Dir> folder;
        try {
            top = open(store_, blobs_home);
            folder = open(*top, shard.name());
        } catch (const Failure& failure) {
            return fail(first, end, failure);
        }
        const auto leaf_as_listed = [&](const Leaf& leaf) { return as_listed(*folder, leaf, leaf.blobs.size()); };
        if (go_together(first, end) && as_listed(*top, shard, shard.leaves.size()) &&
            std::ranges::all_of(shard.leaves, leaf_as_listed)) {
            put_blobs(*top, {shard.name(), os::FileType::folder}, first, end);
            return;
        }
        for (const Leaf& leaf : shard.leaves) {
            const Index leaf_end = first + static_cast<Index>(leaf.blobs.size());
            const std::size_t count = going(first, leaf_end);
            if (go_together(first, leaf_end) && leaf_as_listed(leaf)) {
                put_blobs(*folder, {leaf.name(), os::FileType::folder}, first, leaf_end);
            } else if (count > 0) {
                remove_from_leaf(*folder, leaf, first);
            }
            first = leaf_end;
        }
    }

    void put_blobs(const os::Dir& parent, const os::DirEntry& entry, Index first, Index end) {
        attempt(first, end, [&] { way_out_.take(parent, entry, std::nullopt, ledger_, first, end); });
    }

    void remove_from_leaf(const os::Dir& shard, const Leaf& leaf, Index index) {
        std::optional<os::Dir> folder;
        for (const Blob& blob : leaf.blobs) {
            const auto remove = [&] {
                if (!folder) folder = open(shard, leaf.name());
                way_out_.take(*folder, {to_hex(blob.digest), os::FileType::regular}, std::nullopt, ledger_, index,
                              index + 1);
            };
            if (goes(index)) attempt(index, index + 1, remove);
            ++index;
        }
    }

    const os::Dir& store_;
    Observation& seen_;
    Positions positions_;
    gc::WayOut& way_out_;
    const gc::Job& job_;
    gc::Ledger& ledger_;
    std::size_t total_;
    std::size_t done_ = 0;
    std::map<std::string, Digest> staying_runs_;
};

} // namespace

void sync_records(const os::Dir& store, const os::Halt& halt) {
    // A slow disk delays this, but not a halt, so the thread owns what it uses. A failure is returned, since
    // ThreadSanitizer cannot follow an exception that two running threads share.
    std::packaged_task<std::optional<SystemFailure>()> sync([own = store.again()]() -> std::optional<SystemFailure> {
        try {
            for (const char* name : {"checkpoints", "restores"}) {
                if (const auto folder = own.child(name)) folder->sync();
            }
            return std::nullopt;
        } catch (const SystemFailure& failure) {
            return failure;
        }
    });
    auto done = sync.get_future();
    std::thread(std::move(sync)).detach();
    while (done.wait_for(std::chrono::milliseconds(5)) == std::future_status::timeout) halt.check();
    if (const auto failure = done.get()) throw SystemFailure(*failure);
}

void execute(const Lease& lease, const Basis& basis, gc::WayOut& way_out, const gc::Job& job, gc::Ledger& ledger) {
    Executor(basis, way_out, job.under(lease.halt()), ledger).run();
}

} // namespace awagc::awa
