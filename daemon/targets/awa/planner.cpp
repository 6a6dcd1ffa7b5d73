#include "daemon/targets/awa/planner.hpp"

#include "daemon/gc/protection.hpp"
#include "daemon/targets/awa/marks.hpp"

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
            plan_.block(record->kind, damage_reason(record->kind, record->health),
                        {.id = record->name,
                         .path = store_.path_of(record->relative()),
                         .message = *problem + way_out(*record)});
        }
        return marks;
    }

    /// An expired checkpoint's manifest is not read, so expiring it unblocks the store.
    [[nodiscard]] std::string way_out(const Record& damaged) const {
        if (damaged.kind != Kind::checkpoint) return {};
        std::size_t newer = 0;
        for (const Record& record : seen_.facts.records) {
            if (&record == &damaged) break;
            newer += record.health == Record::Health::whole ? 1 : 0;
        }
        if (newer == 0) return "; after a new `awa checkpoint`, --keep-last 1 expires it and all older ones";
        return "; --keep-last " + std::to_string(newer) + " expires it and all older ones";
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
        const gc::Index index = plan_.add({.kind = Kind::blob,
                                           .reason = judge_blob(policy_, reach),
                                           .label = static_cast<std::uint32_t>(digests_->size() - 1),
                                           .key = reach == Reach::referenced ? 0 : hash_of(blob.digest),
                                           .bytes = blob.bytes,
                                           .disk_bytes = blob.disk_bytes});
        return disposable(plan_[index].reason);
    }

    void add_temps() {
        positions_.first_temp = next();
        for (const Temp& temp : seen_.facts.temps) {
            const std::uint64_t bytes = temp.survey.top.type == os::FileType::regular ? temp.survey.bytes : 0;
            add(temp, Kind::temp, judge_temp(policy_, moment_, temp.modified), bytes, {.time = temp.modified});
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
    std::shared_ptr<std::vector<Digest>> digests_ = std::make_shared<std::vector<Digest>>();
};

} // namespace

gc::Plan decide(const os::Dir& store, Observation& seen, const Policy& policy, const Moment& moment, const gc::Job& job,
                Positions& positions) {
    return Planner(store, seen, policy, moment, job).run(positions);
}

} // namespace awagc::awa
