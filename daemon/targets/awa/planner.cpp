#include "daemon/targets/awa/planner.hpp"

#include "daemon/gc/protection.hpp"
#include "daemon/os/processes.hpp"
#include "daemon/targets/awa/marks.hpp"
#include "daemon/targets/awa/needed.hpp"

#include <fmt/format.h>

namespace awagc::awa {
namespace {

Reason damage_reason(Kind kind, Record::Health health) {
    const bool newer = health == Record::Health::incompatible;
    if (kind == Kind::checkpoint) return newer ? Reason::checkpoint_incompatible : Reason::checkpoint_corrupt;
    if (kind == Kind::run) return newer ? Reason::run_incompatible : Reason::run_corrupt;
    return Reason::restore_corrupt;
}

class Planner {
public:
    Planner(const os::Dir& store, Observation& seen, const Policy& policy, const Moment& moment, const gc::Job& job)
        : store_(store), seen_(seen), policy_(policy), moment_(moment), job_(job), plan_(job.consent) {}

    gc::Plan run(Positions& positions) && {
        plan_.warnings = seen_.facts.warnings;
        plan_.has_trash = !seen_.facts.trash.empty();
        for (const Blocker& blocker : seen_.facts.blockers) plan_.block(blocker.kind, blocker.reason, blocker.label);
        const std::vector<Record*> staying = add_records();
        seen_.need_manifests(store_, staying, job_);
        add_blobs(mark(staying));
        add_temps();
        positions = positions_;
        return std::move(plan_);
    }

private:
    [[nodiscard]] gc::Index next() const { return static_cast<gc::Index>(plan_.candidates().size()); }

    gc::Index add(const Item& item, Kind kind, Reason reason, std::uint64_t bytes, gc::Label label) {
        if (const auto protection = disposable(reason) ? gc::protection_in(item.survey) : std::nullopt) {
            reason = protection->reason;
            label.message = protection->message;
        }
        const std::string relative = item.relative();
        label.path = store_.path_of(relative);
        return plan_.add({.kind = kind,
                          .reason = reason,
                          .wait = kind == Kind::temp ? gc::Wait::if_asked : gc::Wait::if_undoable,
                          .key = gc::key_of(relative, item.survey.top.id.inode),
                          .bytes = bytes,
                          .disk_bytes = item.survey.disk_bytes},
                         std::move(label));
    }

    /// Returns the records whose blobs must stay.
    std::vector<Record*> add_records() {
        positions_.first_record = next();
        std::vector<Record*> staying;
        std::int64_t rank = 0;
        for (Record& record : seen_.facts.records) {
            if (record.health != Record::Health::whole) {
                add(record, record.kind, damage_reason(record.kind, record.health), 0,
                    {.id = record.name, .message = record.problem});
                continue;
            }
            const Time time = record.summary.time;
            const Reason reason = record.kind == Kind::checkpoint ? judge_checkpoint(policy_, moment_, rank++, time)
                                  : record.kind == Kind::run      ? judge_run(policy_, moment_, time)
                                                                  : judge_restore(policy_, moment_, time);
            const auto index = add(record, record.kind, reason, record.summary.bytes,
                                   {.id = record.name, .description = record.summary.description, .time = time});
            if (record.holds_blobs() && !disposable(plan_[index].reason)) staying.push_back(&record);
        }
        return staying;
    }

    Marks mark(const std::vector<Record*>& staying) {
        Marks marks(store_, seen_, job_.halt);
        for (const Record* record : staying) {
            const auto problem = marks.add(*record);
            if (!problem) continue;
            const Reason reason = damage_reason(record->kind, record->health);
            std::string message = problem->text + ways_out(*record, *problem);
            // Only where awa finds the damage too does `gc` follow it in listing the record twice. It finds a restore's
            // wrong digest by the tree hash.
            if (policy_.compatible && (problem->is_known_to_awa || record->kind == Kind::restore)) {
                plan_.block(
                    record->kind, reason,
                    {.id = record->name, .path = store_.path_of(record->relative()), .message = std::move(message)});
            } else {
                const auto position = static_cast<gc::Index>(record - seen_.facts.records.data());
                plan_.overrule(positions_.first_record + position, {reason, std::move(message)});
            }
        }
        return marks;
    }

    /// The harmless one first. An expired checkpoint's manifest is not read, so expiring it unblocks the store too.
    [[nodiscard]] std::string ways_out(const Record& damaged, const Marks::Problem& problem) const {
        std::string text = problem.is_missing_blob
                               ? ". Run `awa checkpoint` while the project has that file as it was, which "
                                 "stores the blob again and loses nothing"
                               : "";
        if (damaged.kind != Kind::checkpoint) return text;
        std::size_t newer = 0;
        std::size_t all = 0;
        for (const Record& record : seen_.facts.records) {
            if (&record == &damaged) newer = all;
            all += record.kind == Kind::checkpoint && record.health == Record::Health::whole ? 1 : 0;
        }
        return text + fmt::format(". Or move this checkpoint's folder out of the store, which loses no other. As a "
                                  "last resort{}, --keep-last {} "
                                  "deletes {} checkpoint{}: this one and all before it",
                                  newer == 0 ? ", after a new checkpoint" : "", std::max<std::size_t>(newer, 1),
                                  all - newer, all - newer == 1 ? "" : "s");
    }

    void add_blobs(const Marks& marks) {
        positions_.first_blob = next();
        if (!seen_.blobs_listed) return;
        positions_.lists_every_blob = !plan_.blocked() && !lacks_head(policy_, moment_);
        if (!positions_.lists_every_blob) {
            plan_.warnings.emplace_back(
                "only referenced blobs are listed, since it is not known for now which others may go");
        }
        const std::size_t count = seen_.blobs.count();
        plan_.reserve(count + seen_.facts.temps.size());
        digests_->reserve(count);
        plan_.make_label = [digests = digests_, home = store_.path_of(blobs_home)](const gc::Candidate& blob,
                                                                                   gc::Label& label) {
            append_hex(label.id = digest_prefix, (*digests)[blob.label]);
            append_blob_path(label.path = home, (*digests)[blob.label]);
            if (blob.reason == Reason::arrived_recently)
                label.message = "stored within a day, and its checkpoint may be on its way";
        };
        for (const Shard& shard : seen_.blobs.shards) add_shard(shard, marks);
        plan_.footprint = footprint_;
    }

    /// A folder goes with its last blob, and so does its space.
    void add_shard(const Shard& shard, const Marks& marks) {
        const gc::Index first = next();
        bool shard_goes = !shard.has_stranger;
        std::uint64_t folders_left = shard.disk_bytes;
        for (const Leaf& leaf : shard.leaves) {
            bool leaf_goes = !leaf.has_stranger;
            for (const Blob& blob : leaf.blobs) leaf_goes &= add_blob(blob, marks);
            if (leaf.blobs.empty()) folders_left += leaf.disk_bytes;
            if (leaf_goes && !leaf.blobs.empty()) plan_.add_disk_bytes(leaf.disk_bytes);
            shard_goes &= leaf_goes;
        }
        if (shard_goes && next() > first) plan_.add_disk_bytes(folders_left);
    }

    /// Returns whether it goes.
    bool add_blob(const Blob& blob, const Marks& marks) {
        ++footprint_.count;
        footprint_.bytes += blob.bytes;
        const Reach reach = marks.reach(blob.id);
        if (reach == Reach::unreferenced && !positions_.lists_every_blob) return false;
        digests_->push_back(blob.digest);
        const Reason reason = judge_blob(policy_, moment_, reach, blob.arrived);
        const gc::Index index = plan_.add({.kind = Kind::blob,
                                           .reason = reason,
                                           .wait = disposable(reason) ? wait_of(blob) : gc::Wait::if_asked,
                                           .label = static_cast<std::uint32_t>(digests_->size() - 1),
                                           .key = reach == Reach::referenced ? 0 : hash_of(blob.digest),
                                           .bytes = blob.bytes,
                                           .disk_bytes = blob.disk_bytes});
        return disposable(plan_[index].reason);
    }

    /// A record that waits in the undo window may need a blob, which then waits too, in any sweep.
    gc::Wait wait_of(const Blob& blob) {
        if (job_.consent.undo.holds(gc::Wait::if_undoable)) return gc::Wait::if_undoable;
        if (!needed_) needed_ = NeededBlobs::read(store_);
        return needed_->contains(blob.digest) ? gc::Wait::or_stay : gc::Wait::if_undoable;
    }

    void add_temps() {
        positions_.first_temp = next();
        for (const Temp& temp : seen_.facts.temps) {
            const std::uint64_t bytes = temp.survey.top.type == os::FileType::regular ? temp.survey.bytes : 0;
            const Reason reason = judge_temp(policy_, moment_, temp.modified);
            const auto user = disposable(reason) ? temp.user : std::nullopt;
            add(temp, Kind::temp, user ? Reason::in_use : reason, bytes,
                {.message = user ? os::used_by(*user) : "", .time = temp.modified});
        }
    }

    const os::Dir& store_;
    Observation& seen_;
    const Policy& policy_;
    const Moment& moment_;
    const gc::Job& job_;
    gc::Plan plan_;
    Positions positions_;
    gc::Footprint footprint_;
    std::optional<NeededBlobs> needed_;
    std::shared_ptr<std::vector<Digest>> digests_ = std::make_shared<std::vector<Digest>>();
};

} // namespace

gc::Plan decide(const os::Dir& store, Observation& seen, const Policy& policy, const Moment& moment, const gc::Job& job,
                Positions& positions) {
    return Planner(store, seen, policy, moment, job).run(positions);
}

} // namespace awagc::awa
