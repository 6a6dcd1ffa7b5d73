#include "daemon/targets/awa/records.hpp"

#include "daemon/os/threads.hpp"

#include <algorithm>
#include <deque>
#include <fmt/format.h>
#include <unordered_map>

namespace awagc::awa {
namespace {

using Health = Record::Health;
using os::FileType;

constexpr std::size_t id_length = 32;

bool is_checkpoint_id(std::string_view name) {
    return name.size() == id_length &&
           name.find_first_not_of("0123456789abcdefghjkmnpqrstvwxyz") == std::string_view::npos;
}

Record& add(Facts& facts, Kind kind, std::string folder, const std::string& name) {
    Record& record = facts.records.emplace_back();
    record.kind = kind;
    record.folder = std::move(folder);
    record.name = name;
    return record;
}

void condemn(Record& record, std::string problem) {
    record.health = Health::corrupt;
    record.problem = std::move(problem);
}

void list_checkpoints(const os::Dir& store, Facts& facts) {
    const auto folder = store.child("checkpoints");
    if (!folder) return;
    for (const auto& [name, type] : folder->list()) {
        const bool is_flat = name.ends_with(".json") && is_checkpoint_id(name.substr(0, name.size() - 5));
        if (is_checkpoint_id(name) && type == FileType::folder) {
            add(facts, Kind::checkpoint, "checkpoints", name);
        } else if ((is_checkpoint_id(name) || is_flat) && type != FileType::folder) {
            facts.misshapen(folder->path_of(name), "it is named like a checkpoint, but is not a folder");
        }
    }
}

/// awa passes over a symlink here.
std::optional<os::Dir> child_unless_link(const os::Dir& parent, const std::string& name) {
    const auto stat = parent.stat(name);
    return stat && stat->type != FileType::symlink ? parent.child(name) : std::nullopt;
}

void list_runs(const os::Dir& store, Facts& facts) {
    const auto runs = child_unless_link(store, "runs");
    const auto entries = runs ? child_unless_link(*runs, "entries") : std::nullopt;
    if (!entries) return;
    for (const os::DirEntry& shard_entry : entries->list()) {
        const auto shard = shard_entry.type == FileType::folder ? entries->child(shard_entry.name) : std::nullopt;
        if (!shard) continue;
        for (const auto& [name, type] : shard->list()) {
            if (type != FileType::folder || !is_hex(name, id_length)) continue;
            if (name.substr(0, 2) == shard_entry.name) {
                add(facts, Kind::run, "runs/entries/" + shard_entry.name, name);
            } else {
                facts.misshapen(shard->path_of(name), "this run belongs in runs/entries/" + name.substr(0, 2));
            }
        }
    }
}

void list_restores(const os::Dir& store, Facts& facts) {
    const auto folder = store.child("restores");
    if (!folder) return;
    for (const auto& [name, type] : folder->list()) {
        if (name == "tmp") continue;
        Record& record = add(facts, Kind::restore, "restores", name);
        if (type != FileType::folder || !is_hex(name, id_length)) condemn(record, "it is not a restore record");
    }
}

std::optional<os::File> open_in(const os::Dir& parent, std::string_view folder, const char* name) {
    const auto opened = parent.descend(folder);
    return opened ? opened->file(name) : std::nullopt;
}

bool unchanged(const std::optional<os::Stamp>& stamp, const os::Dir& parent, const std::string& relative) {
    if (!stamp) return false;
    const auto now = parent.stat(relative);
    return now && now->stamp() == *stamp;
}

void parse(Record& record, const std::string& text) {
    try {
        const auto reader = record.kind == Kind::checkpoint ? parse_checkpoint
                            : record.kind == Kind::run      ? parse_run
                                                            : parse_restore;
        record.summary = reader(text, record.name);
    } catch (const InvalidRecord& damage) {
        condemn(record, fmt::format("{}: {}", record.json_name(), damage.what()));
        if (dynamic_cast<const UnknownSchema*>(&damage) != nullptr) record.health = Health::incompatible;
    }
}

void read_record(const os::Dir& parent, const Record* known, const os::Halt& halt, Record& record) {
    const Time began = wall_clock();
    auto survey = os::survey(parent, record.name, halt);
    if (!survey) {
        record.health = Health::gone;
        return;
    }
    if (known != nullptr && survey->top.type == FileType::folder &&
        unchanged(known->stamp, parent, join(record.name, record.json_name()))) {
        record = *known;
        record.manifest_current = false;
        if (record.health == Health::whole) record.problem.clear();
    } else if (const auto file = open_in(parent, record.name, record.json_name())) {
        parse(record, file->contents(record_size_limit));
        if (file->stat().settled(began)) record.stamp = file->stat().stamp();
    } else if (!parent.stat(record.name)) {
        record.health = Health::gone;
    } else if (record.kind == Kind::restore) {
        condemn(record, "meta.json is missing");
    } else {
        record.health = Health::unpublished;
    }
    record.survey = std::move(*survey);
}

void read_records(const os::Dir& store, const std::vector<Record>& known, const gc::Job& job,
                  std::vector<Record>& records) {
    std::unordered_map<std::string_view, const Record*> known_by_name;
    known_by_name.reserve(known.size());
    for (const Record& record : known) known_by_name.emplace(record.name, &record);

    const unsigned threads = os::threads_for(records.size(), 32);
    std::vector<os::LastFolder> parents(threads);
    job.for_each("reading records", records.size(), threads, [&](std::size_t index, unsigned thread) {
        Record& record = records[index];
        if (record.health != Health::whole) return;
        const auto found = known_by_name.find(record.name);
        const bool is_known = found != known_by_name.end() && found->second->folder == record.folder;
        try {
            const auto& parent = parents[thread].open(store, record.folder);
            if (!parent) throw SystemFailure(ENOENT, "open", store.path_of(record.folder));
            read_record(*parent, is_known ? found->second : nullptr, job.halt, record);
        } catch (const Failure& failure) {
            condemn(record, failure.what());
        }
    });
}

bool listed_before(const Record& one, const Record& other) {
    if (one.kind != other.kind) return one.kind < other.kind;
    if (one.kind != Kind::checkpoint) return one.name < other.name;
    return std::tie(one.summary.time, one.name) > std::tie(other.summary.time, other.name);
}

Source source_of(const os::File& file) {
    return [&file](char* buffer, std::size_t size) { return file.read(buffer, size); };
}

} // namespace

void observe_records(const os::Dir& store, const std::vector<Record>& known, const gc::Job& job, Facts& facts) {
    for (const auto& [list, folder] : {std::pair(&list_checkpoints, "checkpoints"), std::pair(&list_runs, "runs")}) {
        try {
            list(store, facts);
        } catch (const Failure& failure) {
            facts.misshapen(store.path_of(folder), failure.what());
        }
    }
    try {
        list_restores(store, facts);
    } catch (const Failure& failure) {
        facts.blockers.push_back(
            {Kind::restore, Reason::restore_corrupt, {.path = store.path_of("restores"), .message = failure.what()}});
    }
    read_records(store, known, job, facts.records);
    for (const Record& record : facts.records) {
        if (record.kind != Kind::checkpoint || record.health != Health::unpublished) continue;
        facts.temps.push_back({static_cast<const Item&>(record), record.survey.newest_modified});
    }
    std::erase_if(facts.records, [](const Record& record) {
        return record.health == Health::gone || record.health == Health::unpublished;
    });
    std::ranges::sort(facts.records, listed_before);
}

void read_manifests(const os::Dir& store, std::span<Record* const> records, DigestTable& digests,
                    ManifestReader& reader, const gc::Job& job) {
    std::vector<Record*> stale;
    std::uint64_t lines = 0;
    for (Record* record : records) {
        if (std::exchange(record->manifest_current, true)) continue;
        try {
            if (unchanged(record->manifest_stamp, store, join(record->relative(), record->manifest_name()))) continue;
        } catch (const Failure&) { // NOLINT(bugprone-empty-catch): reading it will say what is wrong
        }
        record->manifest = nullptr;
        record->manifest_stamp.reset();
        stale.push_back(record);
        lines += record->summary.record_count + 20;
    }
    std::ranges::reverse(stale); // the reader is left knowing the newest, which the next checkpoint will resemble

    const unsigned threads = os::threads_for(lines, 10'000);
    std::deque<ManifestReader> helpers;
    while (helpers.size() + 1 < threads) helpers.emplace_back(digests);
    job.for_each("reading manifests", stale.size(), threads, [&](std::size_t index, unsigned thread) {
        Record& record = *stale[index];
        try {
            const Time began = wall_clock();
            const auto file = open_in(store, record.relative(), record.manifest_name());
            if (!file) throw Failure(Exit::failed, fmt::format("{} is missing", record.manifest_name()));
            ManifestReader& mine = thread == 0 ? reader : helpers[thread - 1];
            record.manifest = std::make_shared<const Manifest>(mine.read(source_of(*file), job.halt));
            if (file->stat().settled(began)) record.manifest_stamp = file->stat().stamp();
        } catch (const Failure& failure) {
            record.problem = failure.what();
        }
    });
}

std::vector<Record> read_held_records(const gc::UndoBatch& batch, const std::vector<gc::WaitingItem>& items,
                                      DigestTable& digests, ManifestReader& reader, const gc::Job& job) {
    std::vector<Record> records(items.size());
    job.for_each("reading records", items.size(), os::threads_for(items.size(), 32), [&](std::size_t index, unsigned) {
        Record& record = records[index];
        record.kind = items[index].kind;
        record.name = items[index].id.value_or("");
        if (!record.holds_blobs()) return;
        const auto json = open_in(batch.folder(), items[index].slot, record.json_name());
        json ? parse(record, json->contents(record_size_limit))
             : condemn(record, fmt::format("{} is missing", record.json_name()));
        record.name = items[index].slot;
    });
    std::vector<Record*> with_blobs;
    for (Record& record : records) {
        if (record.holds_blobs()) with_blobs.push_back(&record);
    }
    read_manifests(batch.folder(), with_blobs, digests, reader, job);
    for (Record* record : with_blobs) {
        if (record->manifest && !record->manifest->damage && record->manifest->lines == record->summary.record_count)
            continue;
        condemn(*record, fmt::format("{} is missing or cannot be read", record->manifest_name()));
    }
    return records;
}

bool has_gone(const os::Dir& store, const Record& record) {
    try {
        return !store.stat(join(record.relative(), record.json_name()));
    } catch (const Failure&) {
        return false;
    }
}

std::string file_in(const os::Dir& store, const Record& record, const Digest& digest, const os::Halt& halt) {
    try {
        const auto file = open_in(store, record.relative(), record.manifest_name());
        if (file) return file_stored_as(digest, source_of(*file), halt);
    } catch (const std::runtime_error&) { // NOLINT(bugprone-empty-catch): the name only decorates a message
    }
    return "a file";
}

} // namespace awagc::awa
