#pragma once

#include "daemon/targets/awa/blobs.hpp"
#include "daemon/targets/awa/facts.hpp"

#include <span>

namespace awagc::awa {

/// The last look at a store. The next one reads only what has changed since.
struct Observation {
    DigestTable digests;
    ManifestReader reader{digests};
    Facts facts;
    BlobTree blobs;
    bool blobs_listed = false;

    /// Locks first and blobs last: a writer publishes its lock, then its blobs, then its record.
    void refresh(const os::Dir& store, const gc::Job& job);
    /// Manifests are read only for the records that stay.
    void need_manifests(const os::Dir& store, std::span<Record* const> records, const gc::Job& job);

    /// The digest table only grows; this is true once most of it is for blobs that have gone.
    [[nodiscard]] bool outgrown() const;
    [[nodiscard]] std::size_t bytes() const;
};

} // namespace awagc::awa
