#pragma once

#include "base/time.hpp"
#include "daemon/targets/awa/digest.hpp"
#include "daemon/targets/awa/invalid_record.hpp"

#include <simdjson.h>

/// Strict reading of the store's JSON. Everything here throws `InvalidRecord`.
namespace awagc::awa {

using Element = simdjson::dom::element;

/// The result lasts until this thread's next call. `SIMDJSON_PADDING` bytes after `text` must be readable.
Element parse_padded(std::string_view text);
Element parse_record(const std::string& text);

/// One member of an object. A null counts as absent, as it does for awa.
class Field {
public:
    Field() = default;
    Field(std::string_view name, std::optional<Element> value) : name_(name), value_(value) {}

    /// A member of an object whose other keys are not ours to check.
    static Field of(Element object, std::string_view name);

    explicit operator bool() const { return value_.has_value(); }
    [[nodiscard]] Element element() const { return as<Element>("a value"); }
    [[nodiscard]] std::string_view text() const { return as<std::string_view>("text"); }
    [[nodiscard]] std::string_view text_or_empty() const { return value_ ? text() : std::string_view(); }
    [[nodiscard]] std::int64_t integer() const { return as<std::int64_t>("an integer"); }
    [[nodiscard]] std::uint64_t count() const { return as<std::uint64_t>("a whole number"); }
    [[nodiscard]] std::uint64_t count_or_zero() const { return value_ ? count() : 0; }
    [[nodiscard]] simdjson::dom::array array() const { return as<simdjson::dom::array>("a list"); }
    [[nodiscard]] Time time() const;
    [[nodiscard]] Digest digest() const;
    [[nodiscard]] Field operator[](std::string_view name) const { return of(element(), name); }
    [[noreturn]] void reject(std::string_view wanted) const;

private:
    template <class T>
    [[nodiscard]] T as(std::string_view wanted) const {
        T result{};
        if (!value_ || value_->get(result) != simdjson::SUCCESS) reject(wanted);
        return result;
    }

    std::string_view name_;
    std::optional<Element> value_;
};

[[noreturn]] void reject_key(std::string_view key, std::string_view problem);

/// The members of an object that may have only the given keys: a new key might refer to blobs.
template <std::size_t count>
class Fields {
public:
    Fields(Element element, const std::array<std::string_view, count>& keys) : keys_(keys) {
        simdjson::dom::object object;
        if (element.get(object) != simdjson::SUCCESS) throw InvalidRecord("an object is expected");
        std::size_t next = 0; // awa writes the keys in the order that we list them
        for (const auto [key, value] : object) {
            std::size_t tried = 0;
            for (; tried < count && keys[next] != key; ++tried) next = next + 1 == count ? 0 : next + 1;
            if (tried == count) reject_key(key, "is unknown");
            if (values_[next]) reject_key(key, "is repeated");
            if (!value.is_null()) values_[next] = value;
            next = next + 1 == count ? 0 : next + 1;
        }
    }

    /// By position in the keys.
    [[nodiscard]] Field at(std::size_t position) const { return {keys_[position], values_[position]}; }
    Field operator[](std::string_view key) const {
        return at(static_cast<std::size_t>(std::ranges::find(keys_, key) - keys_.begin()));
    }

private:
    const std::array<std::string_view, count>& keys_;
    std::array<std::optional<Element>, count> values_;
};

} // namespace awagc::awa
