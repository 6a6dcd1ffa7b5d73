#include "daemon/targets/awa/digest.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <mutex>
#include <tsl/robin_map.h>

namespace awagc::awa {
namespace {

// These three have no branches or tables, so that the loops over them are vectorised.
bool not_hex(char digit) {
    const bool decimal = static_cast<std::uint8_t>(digit - '0') < 10;
    const bool letter = static_cast<std::uint8_t>(digit - 'a') < 6;
    return decimal == letter;
}

int nibble(char digit) { return (digit & 15) + (9 * (digit >> 6)); }

char digit_of(int value) { return static_cast<char>(value + (value < 10 ? '0' : 'a' - 10)); }

} // namespace

bool is_hex(std::string_view text, std::size_t length) {
    std::uint8_t bad = 0;
    for (const char digit : text) bad |= static_cast<std::uint8_t>(not_hex(digit));
    return bad == 0 && text.size() == length;
}

std::optional<Digest> digest_from_hex(std::string_view hex) {
    Digest digest{};
    if (!is_hex(hex, 2 * digest.size())) return std::nullopt;
    for (std::size_t at = 0; at < digest.size(); ++at) {
        digest[at] = static_cast<std::uint8_t>(nibble(hex[2 * at]) << 4 | nibble(hex[(2 * at) + 1]));
    }
    return digest;
}

std::optional<Digest> parse_digest(std::string_view text) {
    return text.starts_with(digest_prefix) ? digest_from_hex(text.substr(digest_prefix.size())) : std::nullopt;
}

void append_hex(std::string& out, const Digest& digest) {
    std::array<char, 2 * sizeof digest> hex{};
    for (std::size_t at = 0; at < digest.size(); ++at) {
        hex[2 * at] = digit_of(digest[at] >> 4);
        hex[(2 * at) + 1] = digit_of(digest[at] & 15);
    }
    out.append(hex.data(), hex.size());
}

std::string to_hex(const Digest& digest) {
    std::string hex;
    append_hex(hex, digest);
    return hex;
}

std::size_t hash_of(const Digest& digest) {
    return std::hash<std::string_view>()({reinterpret_cast<const char*>(digest.data()), digest.size()});
}

/// Several maps, so that threads seldom wait for one another.
struct DigestTable::Parts {
    struct DigestHash {
        std::size_t operator()(const Digest& digest) const { return hash_of(digest); }
    };
    struct alignas(64) Part {
        std::mutex mutex;
        tsl::robin_map<Digest, DigestId, DigestHash> numbers;
    };
    std::array<Part, 64> parts;
    std::atomic<DigestId> next = 0;
};

DigestTable::DigestTable() : parts_(std::make_unique<Parts>()) {
    for (auto& part : parts_->parts) part.numbers.max_load_factor(0.8F);
}

DigestTable::~DigestTable() = default;

DigestId DigestTable::number(const Digest& digest) {
    auto& part = parts_->parts[digest.front() / 4];
    const std::scoped_lock lock(part.mutex);
    const auto [entry, is_new] = part.numbers.try_emplace(digest, 0);
    if (is_new) entry.value() = parts_->next++;
    return entry->second;
}

std::vector<Digest> DigestTable::all() const {
    std::vector<Digest> digests(size());
    for (const auto& part : parts_->parts) {
        for (const auto& [digest, number] : part.numbers) digests[number] = digest;
    }
    return digests;
}

std::size_t DigestTable::size() const { return parts_->next; }

std::size_t DigestTable::bytes() const {
    std::size_t buckets = 0;
    for (const auto& part : parts_->parts) buckets += part.numbers.bucket_count();
    return sizeof(Parts) + (buckets * (sizeof(Digest) + 8));
}

} // namespace awagc::awa
