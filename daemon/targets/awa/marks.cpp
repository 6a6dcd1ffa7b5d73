#include "daemon/targets/awa/marks.hpp"

#include "daemon/targets/awa/records.hpp"

#include <fmt/format.h>

namespace awagc::awa {

Marks::Marks(const os::Dir& store, const Observation& seen, const os::Halt& halt)
    : store_(store), seen_(seen), halt_(halt), reach_(seen.digests.size(), Reach::unreferenced),
      stored_(seen.digests.size(), seen.blobs_listed ? 0 : 1) {
    seen.blobs.each([&](const Blob& blob) { stored_[blob.id] = 1; });
}

std::optional<Marks::Problem> Marks::add(const Record& record) {
    halt_.check();
    std::uint8_t all_stored = 1;
    if (record.manifest) {
        Reach* const reach = reach_.data(); // locals, since a store through a byte pointer may alias any member
        const std::uint8_t* const stored = stored_.data();
        for (const DigestId blob : record.manifest->blobs) {
            reach[blob] = Reach::referenced;
            all_stored &= stored[blob];
        }
    }
    auto problem = problem_with(record);
    if (auto missing = !problem && all_stored == 0 ? missing_blob(record) : std::nullopt)
        problem = {std::move(*missing), false, true};
    // Another collector takes a record before its blobs, so what it took explains what is missing.
    return !problem || has_gone(store_, record) ? std::nullopt : problem;
}

std::optional<Marks::Problem> Marks::problem_with(const Record& record) {
    if (!record.manifest) return Problem{record.problem, true};
    const Manifest& manifest = *record.manifest;
    const char* name = record.manifest_name();
    if (manifest.damage) return Problem{fmt::format("{}: {}", name, *manifest.damage), true};
    if (manifest.lines != record.summary.record_count) {
        return Problem{
            fmt::format("{} has {} lines, but record_count is {}", name, manifest.lines, record.summary.record_count),
            true};
    }
    if (record.kind == Kind::checkpoint && manifest.blobs.size() != record.summary.blob_count) {
        return Problem{fmt::format("{} stores {} files as blobs, but stats.blobs is {}", name, manifest.blobs.size(),
                                   record.summary.blob_count)};
    }
    if (record.kind == Kind::restore && manifest.hash_only_files > 0) {
        return Problem{fmt::format("{} has a file that is not stored as a blob", name)};
    }
    return {};
}

std::optional<std::string> Marks::missing_blob(const Record& record) {
    if (digests_.empty()) digests_ = seen_.digests.all();
    for (const DigestId blob : record.manifest->blobs) {
        if (stored_[blob] != 0) continue;
        if (const auto known = missing_.find(blob); known != missing_.end()) return known->second;
        const Digest& digest = digests_[blob];
        if (is_stored(store_, digest)) { // it came after the listing
            stored_[blob] = 1;
            continue;
        }
        return missing_[blob] = fmt::format("the blob of {} is missing: {}{}", file_in(store_, record, digest, halt_),
                                            digest_prefix, to_hex(digest));
    }
    return {};
}

} // namespace awagc::awa
