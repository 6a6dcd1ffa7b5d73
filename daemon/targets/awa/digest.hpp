#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace awagc::awa {

using Digest = std::array<std::uint8_t, 32>;
constexpr std::string_view digest_prefix = "blake3:";

/// Exactly `length` lower-case hex digits.
bool is_hex(std::string_view text, std::size_t length);
std::optional<Digest> digest_from_hex(std::string_view hex);
/// With its prefix, as records write it.
std::optional<Digest> parse_digest(std::string_view text);
std::string to_hex(const Digest& digest);
void append_hex(std::string& out, const Digest& digest);
std::size_t hash_of(const Digest& digest);

/// A digest's number in a `DigestTable`.
using DigestId = std::uint32_t;

/// Numbers digests from 0, so that a manifest takes four bytes a line and marking is indexing. Thread-safe.
class DigestTable {
public:
    DigestTable();
    DigestTable(const DigestTable&) = delete;
    DigestTable& operator=(const DigestTable&) = delete;
    ~DigestTable();

    DigestId number(const Digest& digest);
    /// Every digest, by number. No other thread may be using the table.
    [[nodiscard]] std::vector<Digest> all() const;
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] std::size_t bytes() const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace awagc::awa
