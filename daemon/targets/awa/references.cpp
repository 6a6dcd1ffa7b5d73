#include "daemon/targets/awa/references.hpp"

#include "daemon/targets/awa/marks.hpp"
#include "daemon/targets/awa/records.hpp"

#include <algorithm>

namespace awagc::awa {
namespace {

gc::References holders_of(const Digest& digest, const os::Dir& store, Observation& seen, const Positions& positions,
                          const os::Halt& halt) {
    gc::References references;
    std::vector<gc::Index>& holders = references.holders.emplace();
    const DigestId blob = seen.digests.number(digest);
    for (gc::Index index = positions.first_record; const Record& record : seen.facts.records) {
        if (record.manifest && std::ranges::contains(record.manifest->blobs, blob)) {
            if (holders.empty()) references.file = file_in(store, record, digest, halt);
            holders.push_back(index);
        }
        ++index;
    }
    return references;
}

std::uint64_t held_alone_by(const Record& subject, const os::Dir& store, const Observation& seen,
                            const os::Halt& halt) {
    Marks its(store, seen, halt);
    Marks others(store, seen, halt);
    for (const Record& record : seen.facts.records) {
        if (record.holds_blobs()) (&record == &subject ? its : others).add(record);
    }
    std::uint64_t bytes = subject.survey.disk_bytes;
    seen.blobs.each([&](const Blob& blob) {
        if (its.reach(blob.id) > others.reach(blob.id)) bytes += blob.disk_bytes;
    });
    return bytes;
}

} // namespace

gc::References references_of(const os::Dir& store, Observation& seen, const Positions& positions, const gc::Plan& plan,
                             gc::Index candidate, const gc::Job& job) {
    std::vector<Record>& records = seen.facts.records;
    const std::size_t position = candidate - positions.first_record; // wraps for a blocker listed before the records
    const bool is_holder = position < records.size() && records[position].holds_blobs();
    const auto digest = plan[candidate].kind == Kind::blob ? parse_digest(plan.label(candidate).id) : std::nullopt;
    if (!is_holder && !digest) return {};

    std::vector<Record*> holders;
    for (Record& record : records) {
        if (record.holds_blobs()) holders.push_back(&record);
    }
    seen.need_manifests(store, holders, job);
    if (digest) return holders_of(*digest, store, seen, positions, job.halt);
    return {.sole_disk_bytes = held_alone_by(records[position], store, seen, job.halt)};
}

} // namespace awagc::awa
