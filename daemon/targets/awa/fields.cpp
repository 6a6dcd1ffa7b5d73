#include "daemon/targets/awa/fields.hpp"

#include <fmt/format.h>

namespace awagc::awa {
namespace {

Element parse(std::string_view text, bool needs_padding) {
    thread_local simdjson::dom::parser parser;
    Element element;
    if (const auto error = parser.parse(text.data(), text.size(), needs_padding).get(element)) {
        if (error == simdjson::MEMALLOC) throw std::bad_alloc();
        throw InvalidRecord(error == simdjson::EMPTY ? "it is empty" : "it is not valid JSON");
    }
    return element;
}

} // namespace

Element parse_padded(std::string_view text) { return parse(text, false); }

Element parse_record(const std::string& text) { return parse(text, true); }

Field Field::of(Element object, std::string_view name) {
    Element value;
    const bool present = object[name].get(value) == simdjson::SUCCESS && !value.is_null();
    return {name, present ? std::optional(value) : std::nullopt};
}

Time Field::time() const {
    const auto time = parse_rfc3339(text());
    if (!time) reject("an RFC 3339 time");
    return *time;
}

Digest Field::digest() const {
    const auto digest = parse_digest(text());
    if (!digest) reject("a BLAKE3 digest");
    return *digest;
}

void Field::reject(std::string_view wanted) const {
    throw InvalidRecord(value_ ? fmt::format("{} is not {}", name_, wanted) : fmt::format("{} is missing", name_));
}

void reject_key(std::string_view key, std::string_view problem) {
    throw InvalidRecord(fmt::format("the key \"{}\" {}", key.substr(0, 64), problem));
}

} // namespace awagc::awa
