#pragma once

#include "daemon/gc/job.hpp"
#include "daemon/targets/awa/facts.hpp"

#include <span>

namespace awagc::awa {

/// Lists the records and reads their JSON, but for files that have not changed since `known` was read.
/// A checkpoint that was never published is added as a temp.
void observe_records(const os::Dir& store, const std::vector<Record>& known, const gc::Job& job, Facts& facts);

/// Brings the records' manifests up to date. A record whose manifest cannot be read gets a `problem`.
void read_manifests(const os::Dir& store, std::span<Record* const> records, DigestTable& digests,
                    ManifestReader& reader, const gc::Job& job);

/// Reads the records that wait as these items, with their manifests. Each is named after its slot.
std::vector<Record> read_held_records(const gc::UndoBatch& batch, const std::vector<gc::WaitingItem>& items,
                                      DigestTable& digests, ManifestReader& reader, const gc::Job& job);

/// Whether a record that was listed has been removed since.
bool has_gone(const os::Dir& store, const Record& record);

/// The worktree path under which the record holds the blob.
std::string file_in(const os::Dir& store, const Record& record, const Digest& digest, const os::Halt& halt);

} // namespace awagc::awa
