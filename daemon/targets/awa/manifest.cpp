#include "daemon/targets/awa/manifest.hpp"

#include "daemon/os/random.hpp"

#include <cstring>
#include <fmt/format.h>
#include <limits>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace awagc::awa {
namespace {

/// Small enough to stay in the processor's cache between the read and the hash.
constexpr std::size_t chunk_size = 128 << 10;

/// Keyed anew for each process, so that nobody can prepare two lines with one hash.
std::array<std::uint64_t, 2> line_hash(std::string_view line) {
    static const auto secret = [] {
        std::array<std::uint64_t, XXH3_SECRET_DEFAULT_SIZE / 8> words{};
        for (auto& word : words) word = os::random_number();
        return words;
    }();
    const XXH128_hash_t hash = XXH3_128bits_withSecret(line.data(), line.size(), secret.data(), sizeof secret);
    return {hash.low64, hash.high64};
}

std::string_view first_line(std::string_view text) { return text.substr(0, text.find('\n') + 1); }

/// Calls `take` with runs of whole lines, each ending in a newline and followed by `line_padding` bytes.
void each_chunk(const Source& source, const os::Halt& halt, const std::function<bool(std::string_view)>& take) {
    constexpr std::size_t capacity = manifest_line_limit + chunk_size + 1 + line_padding;
    const auto buffer = std::make_unique_for_overwrite<char[]>(capacity); // NOLINT(*-avoid-c-arrays): not zeroed
    for (std::size_t held = 0;;) {
        halt.check();
        const std::size_t count = source(buffer.get() + held, chunk_size);
        if (count == 0 && held == 0) return;
        if (count == 0) buffer[held++] = '\n';
        held += count;
        std::memset(buffer.get() + held, 0, line_padding);
        const std::size_t whole = std::string_view(buffer.get(), held).rfind('\n') + 1;
        if (whole > 0 && !take({buffer.get(), whole})) return;
        held -= whole;
        if (held > manifest_line_limit) throw InvalidRecord("it is longer than the limit of 1 MiB");
        std::memmove(buffer.get(), buffer.get() + whole, held);
    }
}

} // namespace

Manifest ManifestReader::read(const Source& source, const os::Halt& halt) {
    current_.lines.clear();
    current_.paths.clear();
    expected_ = 0;
    in_step_ = false;
    Manifest manifest;
    try {
        each_chunk(source, halt, [&](std::string_view text) {
            while (!(text = text.substr(take_expected(text))).empty()) {
                const std::string_view line = first_line(text);
                take_new(line);
                text.remove_prefix(line.size());
            }
            return true;
        });
    } catch (const InvalidRecord& damage) {
        manifest.damage = fmt::format("line {}: {}", current_.lines.size() + 1, damage.what());
    }
    manifest.lines = current_.lines.size();
    manifest.blobs.reserve(current_.lines.size());
    for (const KnownLine& line : current_.lines) {
        if (line.storage == Storage::blob) manifest.blobs.push_back(line.digest);
        if (line.storage == Storage::hash_only) ++manifest.hash_only_files;
    }
    std::swap(previous_, current_);
    return manifest;
}

/// Takes lines for as long as they are the expected ones, and returns their length.
std::size_t ManifestReader::take_expected(std::string_view text) {
    std::size_t taken = 0;
    for (; expected_ < previous_.lines.size(); ++expected_) {
        const KnownLine& known = previous_.lines[expected_];
        const std::string_view line = text.substr(taken, known.length);
        if (line.size() != known.length || line.back() != '\n' || line_hash(line) != known.hash) break;
        if (!in_step_) check_order(previous_.path(known));
        append(known, previous_.path(known));
        in_step_ = true;
        taken += known.length;
    }
    return taken;
}

void ManifestReader::take_new(std::string_view text) {
    const ManifestLine line = parse_manifest_line(text);
    check_order(line.path);
    append({.hash = line_hash(text),
            .length = static_cast<std::uint32_t>(text.size()),
            .digest = line.storage == Storage::blob ? digests_.number(line.digest) : 0,
            .path_at = 0,
            .path_length = static_cast<std::uint32_t>(line.path.size()),
            .storage = line.storage},
           line.path);
    while (expected_ < previous_.lines.size() && previous_.path(previous_.lines[expected_]) <= line.path) ++expected_;
    in_step_ = false;
}

void ManifestReader::append(KnownLine line, std::string_view path) {
    if (current_.paths.size() > std::numeric_limits<std::uint32_t>::max())
        throw InvalidRecord("its paths exceed 4 GiB");
    line.path_at = static_cast<std::uint32_t>(current_.paths.size());
    current_.paths += path;
    current_.lines.push_back(line);
}

void ManifestReader::check_order(std::string_view path) const {
    if (current_.lines.empty()) return;
    const std::string_view last = current_.path(current_.lines.back());
    if (last < path) return;
    // awa sorts names as bytes, and then writes those that are not UTF-8 with this in place of the bad ones.
    constexpr std::string_view replacement = "\uFFFD";
    if (last.contains(replacement) || path.contains(replacement)) return;
    throw InvalidRecord("its path does not come after that of the line before");
}

std::size_t ManifestReader::bytes() const {
    return ((previous_.lines.capacity() + current_.lines.capacity()) * sizeof(KnownLine)) + previous_.paths.capacity() +
           current_.paths.capacity();
}

std::string file_stored_as(const Digest& digest, const Source& source, const os::Halt& halt) {
    const std::string hex = to_hex(digest);
    std::string file = "a file";
    each_chunk(source, halt, [&](std::string_view text) {
        while (const void* hit = ::memmem(text.data(), text.size(), hex.data(), hex.size())) {
            const auto at = static_cast<std::size_t>(static_cast<const char*>(hit) - text.data());
            text.remove_prefix(text.rfind('\n', at) + 1);
            const std::string_view line = first_line(text);
            text.remove_prefix(line.size());
            const ManifestLine parsed = parse_manifest_line(line);
            if (parsed.storage != Storage::blob || parsed.digest != digest) continue;
            file = parsed.path;
            return false;
        }
        return true;
    });
    return file;
}

} // namespace awagc::awa
