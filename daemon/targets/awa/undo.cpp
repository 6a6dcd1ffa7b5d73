#include "daemon/targets/awa/undo.hpp"

#include "daemon/targets/awa/executor.hpp"
#include "daemon/targets/awa/held_blobs.hpp"
#include "daemon/targets/awa/needed.hpp"
#include "daemon/targets/awa/pointers.hpp"
#include "daemon/targets/awa/records.hpp"

#include <deque>

namespace awagc::awa {
namespace {

/// Runs `work` under the lease, and anew each time that it has had to yield.
void under_lease(const os::Dir& store, Duration timeout, const gc::Job& job,
                 const std::function<void(const gc::Job&)>& work) {
    constexpr std::chrono::milliseconds writers_turn{300}; // a waiting writer tries again every 200 ms
    for (;; job.halt.sleep(writers_turn)) {
        try {
            const Lease lease(store.make_child("locks"), timeout, job.halt);
            return work(job.under(lease.halt()));
        } catch (const os::Halted& halted) {
            if (halted.cause() != os::Cause::yielded) throw;
        }
    }
}

class Return {
public:
    Return(Observation& seen, gc::Undoing& undoing)
        : store_(undoing.batch.base()), seen_(seen), undoing_(undoing),
          records_(read_held_records(undoing.batch, undoing.items, seen.digests, seen.reader, undoing.job)) {
        for (std::size_t position = 0; position < records_.size(); ++position) left_.push_back(position);
        // All this is done ahead, so that the lease is held for little but the renames.
        held_.add(undoing.batch, undoing.job.halt);
        refuse_what_is_not_whole(undoing.job);
    }

    /// What an earlier call has done is not done again.
    void run(const gc::Job& job) {
        const std::vector<Digest> lacking = refuse_what_is_not_whole(job);
        if (undoing_.is_whole && undoing_.refused.empty()) held_.put_all_back(undoing_.batch, job.halt);
        for (const Digest& digest : lacking) {
            job.halt.check();
            held_.put_back(digest);
        }
        undoing_.batch.folder().sync();
        for (; !left_.empty(); left_.pop_front()) {
            job.halt.check();
            const gc::WaitingItem& item = undoing_.items[left_.front()];
            undoing_.put_back(item, [&] { undoing_.batch.move_back(item); });
        }
    }

private:
    enum class Found : std::uint8_t { not_yet, in_store, held };

    /// Returns the blobs that the other records need, and that the store lacks.
    std::vector<Digest> refuse_what_is_not_whole(const gc::Job& job) {
        seen_.blobs.refresh(store_, seen_.digests, job);
        const std::vector<Digest> digests = seen_.digests.all();
        std::vector<Found> found(digests.size());
        seen_.blobs.each([&](const Blob& blob) { found[blob.id] = Found::in_store; });
        std::vector<Digest> lacking;
        const auto check = [&](const Record& record) {
            if (record.health != Record::Health::whole) throw Failure(Exit::failed, "it is damaged: " + record.problem);
            if (!record.manifest) return;
            std::vector<DigestId> held;
            for (const DigestId blob : record.manifest->blobs) {
                if (found[blob] != Found::not_yet) continue;
                held.push_back(blob);
                if (is_held(digests[blob])) continue;
                throw Failure(Exit::failed,
                              "the blob of " +
                                  file_in(undoing_.batch.folder(), record, digests[blob], undoing_.job.halt) +
                                  " has been deleted since, as by `awa gc`");
            }
            for (const DigestId blob : held) {
                if (std::exchange(found[blob], Found::held) == Found::not_yet) lacking.push_back(digests[blob]);
            }
        };
        std::deque<std::size_t> whole;
        for (const std::size_t position : left_) {
            const gc::WaitingItem& item = undoing_.items[position];
            const auto check_both = [&] {
                undoing_.batch.check_way_back(item);
                check(records_[position]);
            };
            if (undoing_.attempt(item, check_both)) whole.push_back(position);
        }
        left_ = std::move(whole);
        return lacking;
    }

    /// The other batches are listed only as far as that is needed.
    bool is_held(const Digest& digest) {
        while (!held_.contains(digest) && others_listed_ < undoing_.others.size()) {
            held_.add(*undoing_.others[others_listed_], undoing_.job.halt);
            ++others_listed_;
        }
        return held_.contains(digest);
    }

    const os::Dir& store_;
    Observation& seen_;
    gc::Undoing& undoing_;
    /// One for each item.
    std::vector<Record> records_;
    /// The positions of those that are still to come back.
    std::deque<std::size_t> left_;
    HeldBlobs held_;
    std::size_t others_listed_ = 0;
};

std::vector<Digest> blobs_needed_by(const gc::UndoBatch& batch, Observation& seen, const gc::Job& job) {
    const auto records = read_held_records(batch, batch.items(), seen.digests, seen.reader, job);
    const std::vector<Digest> digests = seen.digests.all();
    std::vector<std::uint8_t> is_needed(digests.size());
    std::vector<Digest> needed;
    for (const Record& record : records) {
        if (!record.manifest) continue;
        for (const DigestId blob : record.manifest->blobs) {
            if (std::exchange(is_needed[blob], 1) == 0) needed.push_back(digests[blob]);
        }
    }
    return needed;
}

} // namespace

void put_back(Observation& seen, Duration lock_timeout, gc::Undoing& undoing) {
    Return work(seen, undoing);
    under_lease(undoing.batch.base(), lock_timeout, undoing.job, [&](const gc::Job& job) { work.run(job); });
    sync_records(undoing.batch.base(), undoing.job.halt);
}

void settle(Observation& seen, Duration lock_timeout, const gc::UndoBatch& batch, const gc::Job& job) {
    NeededBlobs::add(batch, [&] { return blobs_needed_by(batch, seen, job); });
    if (pointers_to_return(batch).empty()) return;
    under_lease(batch.base(), lock_timeout, job, [&](const gc::Job& leased) {
        for (const std::string& name : pointers_to_return(batch)) {
            leased.halt.check();
            return_pointer(batch, name);
        }
    });
}

} // namespace awagc::awa
