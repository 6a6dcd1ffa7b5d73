#include "daemon/targets/awa/observer.hpp"

#include "daemon/targets/awa/locks.hpp"
#include "daemon/targets/awa/records.hpp"
#include "daemon/targets/awa/temps.hpp"

namespace awagc::awa {

void Observation::refresh(const os::Dir& store, const gc::Job& job) {
    Facts fresh;
    observe_locks(store, job, fresh);
    observe_records(store, facts.records, job, fresh);
    observe_temps(store, job.halt, fresh);
    facts = std::move(fresh);
    blobs_listed = false;
    try {
        blobs.refresh(store, digests, job);
        blobs_listed = true;
    } catch (const Failure& failure) {
        blobs = {};
        facts.misshapen(store.path_of(parent_of(blobs_home)), failure.what());
    }
}

void Observation::need_manifests(const os::Dir& store, std::span<Record* const> records, const gc::Job& job) {
    read_manifests(store, records, digests, reader, job);
}

bool Observation::outgrown() const {
    constexpr std::size_t slack = 50'000; // a few megabytes
    return digests.size() > (2 * blobs.count()) + slack;
}

std::size_t Observation::bytes() const {
    constexpr std::size_t strings_per_record = 128;
    std::size_t total = digests.bytes() + reader.bytes() + blobs.bytes() + (facts.temps.size() * sizeof(Temp));
    for (const Record& record : facts.records) {
        total += sizeof record + strings_per_record;
        if (record.manifest) total += record.manifest->blobs.capacity() * sizeof(DigestId);
    }
    return total;
}

} // namespace awagc::awa
