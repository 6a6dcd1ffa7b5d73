#include "daemon/targets/awa/formats.hpp"

#include "daemon/targets/awa/fields.hpp"

#include <fmt/format.h>

namespace awagc::awa {
namespace {

template <class... Names>
constexpr auto keys(Names... names) {
    return std::array<std::string_view, sizeof...(names)>{names...};
}

constexpr auto checkpoint_keys =
    keys("schema_version", "id", "created_at", "root", "command_cwd", "awa_version", "message", "scan_config_hash",
         "checkpoint_policy_hash", "tree_hash", "trust_mode", "fast_mode_weak_signature", "omitted_stat_fields", "git",
         "stats", "record_count");
constexpr auto stats_keys = keys("files", "dirs", "symlinks", "blobs", "hash_only", "skipped", "total_bytes");
constexpr auto run_keys =
    keys("schema_version", "id", "key", "started_at", "finished_at", "duration_ms", "exit", "cache_decision", "skipped",
         "key_input", "stdout", "stderr", "reuse", "mutation", "effect_guard", "observations");
constexpr auto restore_keys = keys("schema_version", "id", "created_at", "awa_version", "scan_config_hash", "source",
                                   "selection", "manifest", "scope", "content_complete");
constexpr auto manifest_keys = keys("file", "tree_hash", "record_count");
constexpr auto pointer_keys = keys("schema_version", "run_id");
constexpr auto lock_keys = keys("schema_version", "operation", "pid", "hostname", "created_at");

/// The version is read first: a newer record may well have other keys.
template <std::size_t count>
Fields<count> open_record(const std::string& text, const std::array<std::string_view, count>& known) {
    const Element record = parse_record(text);
    if (const std::int64_t version = Field::of(record, "schema_version").integer(); version != 1) {
        throw UnknownSchema(fmt::format("schema_version is {}, and only 1 is known", version));
    }
    return {record, known};
}

void expect_one_of(const Field& field, std::initializer_list<std::string_view> values) {
    if (!std::ranges::contains(values, field.text())) field.reject("a known value");
}

void expect_id(const Field& field, std::string_view id) {
    if (field.text() != id) field.reject("the name of its folder");
}

void expect_digests(std::initializer_list<Field> fields) {
    for (const Field& field : fields) std::ignore = field.digest();
}

/// A description only decorates, so one of the wrong type is no damage.
std::string described_by(const Field& field, std::string_view pointer) {
    constexpr std::size_t length_limit = 200;
    const auto value = field ? field.element() : Element();
    std::string text;
    std::string_view word;
    simdjson::dom::array words;
    if (field && value.get(word) == simdjson::SUCCESS) text = word;
    if (field && value.at_pointer(pointer).get(words) == simdjson::SUCCESS) {
        for (const Element each : words) {
            if (each.get(word) == simdjson::SUCCESS) text.append(text.empty() ? "" : " ").append(word);
        }
    }
    return text.substr(0, std::min(text.find('\n'), length_limit));
}

} // namespace

Summary parse_checkpoint(const std::string& text, std::string_view id) {
    const auto header = open_record(text, checkpoint_keys);
    expect_id(header["id"], id);
    expect_digests({header["scan_config_hash"], header["checkpoint_policy_hash"], header["tree_hash"]});
    expect_one_of(header["trust_mode"], {"normal", "strict", "fast"});
    const Fields stats(header["stats"].element(), stats_keys);
    std::uint64_t counted = 0;
    for (const auto part : keys("files", "dirs", "symlinks", "skipped")) counted += stats[part].count_or_zero();
    if (header["record_count"].count_or_zero() != counted) header["record_count"].reject("the sum of the stats");
    return {.time = header["created_at"].time(),
            .record_count = counted,
            .blob_count = stats["blobs"].count_or_zero(),
            .description = described_by(header["message"], "")};
}

Summary parse_run(const std::string& text, std::string_view id) {
    using std::chrono::milliseconds;
    const auto meta = open_record(text, run_keys);
    expect_id(meta["id"], id);
    const Time started = meta["started_at"].time();
    const Time finished = meta["finished_at"].time();
    // Taken apart, since two far times can differ by more nanoseconds than fit.
    const auto from = std::chrono::floor<milliseconds>(started);
    const auto to = std::chrono::floor<milliseconds>(finished);
    const milliseconds took = to - from - milliseconds(finished - to < started - from ? 1 : 0);
    if (finished < started || meta["duration_ms"].integer() != took.count()) {
        meta["duration_ms"].reject("the time from started_at to finished_at");
    }
    return {.time = finished,
            .bytes = meta["stdout"]["stored_bytes"].count() + meta["stderr"]["stored_bytes"].count(),
            .key = meta["key"].digest(),
            .description = described_by(meta["key_input"], "/command/argv")};
}

Summary parse_restore(const std::string& text, std::string_view id) {
    const auto meta = open_record(text, restore_keys);
    expect_id(meta["id"], id);
    const Fields manifest(meta["manifest"].element(), manifest_keys);
    expect_one_of(manifest["file"], {"before.manifest.jsonl"});
    expect_digests({meta["scan_config_hash"], manifest["tree_hash"]});
    return {.time = meta["created_at"].time(), .record_count = manifest["record_count"].count_or_zero()};
}

std::string parse_pointer(const std::string& text) {
    return std::string(open_record(text, pointer_keys)["run_id"].text());
}

LockRecord parse_lock(const std::string& text) {
    const auto lock = open_record(text, lock_keys);
    expect_one_of(lock["operation"], {"checkpoint", "run", "run-rm", "gc", "doctor-repair", "restore"});
    if (lock["pid"].integer() <= 0) lock["pid"].reject("positive");
    if (lock["hostname"].text().empty()) lock["hostname"].reject("a name");
    return {.operation = std::string(lock["operation"].text()),
            .pid = lock["pid"].integer(),
            .hostname = std::string(lock["hostname"].text()),
            .created = lock["created_at"].time()};
}

} // namespace awagc::awa
