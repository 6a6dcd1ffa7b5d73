#include "tests/fuzz/readers.hpp"

#include "base/codec.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "daemon/service/config.hpp"
#include "daemon/targets/awa/config.hpp"
#include "daemon/targets/awa/formats.hpp"
#include "daemon/targets/awa/invalid_record.hpp"
#include "daemon/targets/awa/manifest.hpp"
#include "daemon/targets/tree/glob.hpp"
#include "tests/support/records.hpp"

#include <sstream>

namespace awagc::test {
namespace {

constexpr std::string_view record_id = "0123456789abcdef0123456789abcdef";

void require(bool holds, const char* what) {
    if (!holds) throw std::logic_error(what);
}

template <class Refusal, class Read>
bool accepts(Read read) {
    try {
        read();
        return true;
    } catch (const Refusal&) {
        return false;
    }
}

/// Parses every line, and remembers nothing.
bool read_plainly(const std::string& text, std::vector<awa::Digest>& blobs) {
    std::istringstream lines(text);
    std::string last;
    for (std::string line; std::getline(lines, line);) {
        const std::size_t length = line.size();
        line.append(awa::line_padding, '\0');
        awa::ManifestLine parsed;
        if (!accepts<awa::InvalidRecord>([&] { parsed = awa::parse_manifest_line({line.data(), length}); }))
            return false;
        const bool any_order = last.contains("\uFFFD") || parsed.path.contains("\uFFFD");
        if (parsed.path <= last && !any_order) return false;
        last = parsed.path;
        if (parsed.storage == awa::Storage::blob) blobs.push_back(parsed.digest);
    }
    return true;
}

/// Form feeds separate manifests, which one reader takes in turn and in small pieces.
bool feed_manifests(const std::string& input) {
    awa::DigestTable digests;
    awa::ManifestReader reader(digests);
    bool all_good = true;
    for (const std::string& text : split(input, '\f')) {
        std::size_t at = 0;
        const auto source = [&](char* buffer, std::size_t size) {
            const std::size_t count = text.copy(buffer, std::min(size, 1 + (input.size() % 700)), at);
            at += count;
            return count;
        };
        const awa::Manifest fast = reader.read(source, os::Halt());
        std::vector<awa::Digest> plain;
        require(read_plainly(text, plain) != fast.damage.has_value(), "the two readers disagree on damage");
        require(std::ranges::equal(plain, fast.blobs, {}, [&](const auto& digest) { return digests.number(digest); }),
                "the two readers disagree on the blobs");
        all_good &= !fast.damage;
    }
    return all_good;
}

bool feed_record(const std::string& input) {
    return std::ranges::count_if(
               std::array{awa::parse_checkpoint, awa::parse_run, awa::parse_restore},
               [&](auto parse) { return accepts<awa::InvalidRecord>([&] { parse(input, record_id); }); }) > 0;
}

bool feed_lock(const std::string& input) {
    return accepts<awa::InvalidRecord>([&] { require(awa::parse_lock(input).pid > 0, "a pid must be positive"); }) ||
           accepts<awa::InvalidRecord>([&] { awa::parse_pointer(input); });
}

bool feed_request(const std::string& input) {
    return accepts<Failure>([&] {
        const Json request = parse_json(input);
        require(dump_json(parse_json(dump_json(request))) == dump_json(request), "JSON does not survive the wire");
        std::ignore = decode<proto::SweepParams>(request, Strictness::strict);
    });
}

bool feed_duration(const std::string& input) {
    const auto theirs = parse_simple_duration(input);
    const auto ours = parse_duration(input);
    require(!theirs || !ours || theirs == ours, "the two syntaxes disagree");
    require(!ours || parse_simple_duration(format_duration(*ours)) == ours, "a duration does not survive printing");
    return ours || parse_size(input) || parse_iso_time(input);
}

bool feed_glob(const std::string& input) {
    return accepts<std::invalid_argument>([&] {
        const tree::Glob glob(input.substr(0, input.find('\n')));
        auto state = glob.start();
        require(!glob.matches(state), "the root itself matches");
        for (const std::string& name : split(input.substr(input.find('\n') + 1), '/')) state = glob.after(state, name);
    });
}

bool feed_config(const std::string& input) {
    awa::Policy policy;
    return accepts<Failure>([&] { awa::apply_config(os::parse_toml(input, "file"), policy); }) || accepts<Failure>([&] {
               service::config_from(os::parse_toml(input, "file"), TargetTypes::all(), "/nonexistent");
           });
}

} // namespace

const std::vector<Reader>& readers() {
    const std::string lines = manifest_line("a", 1) + manifest_line("b\\u003c", 2) + manifest_line("c", 3);
    const Time time(std::chrono::years(56));
    static const std::vector<Reader> all{
        {"manifest",
         {lines + '\f' + lines + '\f' + manifest_line("a", 1) + manifest_line("b", 4) + manifest_line("c", 3) + '\f' +
          lines + R"({"skipped":{"path":"d","kind":"special","reason":"fifo"}})"},
         feed_manifests},
        {"record",
         {checkpoint_header(record_id, time, 3), run_meta(record_id, time), restore_meta(record_id, time, 1)},
         feed_record},
        {"lock",
         {R"({"schema_version":1,"operation":"run","pid":7,"hostname":"h","created_at":"2026-01-01T00:00:00.5+01:00"})",
          R"({"schema_version":1,"run_id":"0123456789abcdef0123456789abcdef"})"},
         feed_lock},
        {"request",
         {R"({"root":"/a\u00e9","root_id":{"device":1,"inode":2},"keep_last":3,"older_than":"7d","runs_only":true,)"
          R"("env":{"HOME":"/h"},"type":"awa","list":"held"})"},
         feed_request},
        {"duration", {"14d", "1h 30 min", "1.5 GiB", "2026-04-09 20:59:06.100852+02:00"}, feed_duration},
        {"glob", {"**/job-[0-9]*/?.log\na/job-1/b.log"}, feed_glob},
        {"config",
         {"[gc]\nkeep_last_checkpoints = 3\nkeep_runs_for = \"2d\"\n[locks]\ntimeout = '1s'\n",
          "interval = '2w'\n[agents]\ncleanup_log_retention_days = 'never'\n[[rule]]\nname = 'r'\nroot = '~/x'\n"
          "match = '*'\nmax_size = '1GB'\n"},
         feed_config},
    };
    return all;
}

} // namespace awagc::test
