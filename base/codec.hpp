#pragma once

#include "base/failure.hpp"
#include "base/fields.hpp"
#include "base/json.hpp"
#include "base/time.hpp"

#include <map>

/// Between typed values and JSON. Structs take part through `AWAGC_FIELDS`.
namespace awagc {

enum class Strictness : std::uint8_t {
    /// For what our own programs wrote: unknown keys are passed over.
    lenient,
    /// For requests: a misspelt flag must not fall back to a shorter default.
    strict,
};

namespace codec {

template <class T>
concept Part = requires { T::is_part; };
template <class T>
concept Optional = std::derived_from<T, std::optional<typename T::value_type>>;
template <class T>
concept OptionalPart = Optional<T> && Part<typename T::value_type>;
template <class T>
concept List = std::same_as<T, std::vector<typename T::value_type>>;
template <class T>
concept Map = std::same_as<typename T::key_type, std::string>;

/// Where a value is being read.
struct Reading {
    const Json& json;
    std::string_view name;
    Strictness strictness;

    [[nodiscard]] Reading at(const Json& inner, std::string_view key) const { return {inner, key, strictness}; }
    /// Throws a usage `Failure` unless it holds.
    void expect(bool holds, std::string_view what) const;
};

void read(const Reading& from, bool& value);
void read(const Reading& from, Flag& value);
void read(const Reading& from, std::int64_t& value);
void read(const Reading& from, std::uint64_t& value);
void read(const Reading& from, double& value);
void read(const Reading& from, std::string& value);
void read(const Reading& from, OneOrMore& value);
void read(const Reading& from, Time& value);
void read(const Reading& from, Duration& value);
void read(const Reading& from, ByteSize& value);
void read(const Reading& from, Exit& value);
std::size_t read_token(const Reading& from, Tokens tokens);
void refuse_other_keys(const Json& object, const std::vector<std::string_view>& known);

template <class T>
void read(const Reading& from, T& value);

template <class T>
void read_members(const Reading& from, T& object, std::vector<std::string_view>& known) {
    const auto read_member = [&]<class Member>(std::string_view name, Member& member) {
        if constexpr (Part<Member>) {
            read_members(from, member, known);
        } else if constexpr (OptionalPart<Member>) {
            if (from.json.contains(field_names_of<typename Member::value_type>[0])) {
                read_members(from, member.emplace(), known);
            }
        } else if (const auto found = from.json.find(name); found != from.json.end()) {
            if (from.strictness == Strictness::strict) known.push_back(name);
            if (!found->is_null()) read(from.at(*found, name), member);
        }
    };
    each_field(read_member, object);
}

template <class T>
void read(const Reading& from, T& value) {
    if constexpr (HasTokens<T>) {
        value = static_cast<T>(read_token(from, tokens_of(value)));
    } else if constexpr (Optional<T>) {
        // With libstdc++, Clang rejects a bare emplace() of a nested struct.
        read(from, value.emplace(typename T::value_type()));
    } else if constexpr (List<T>) {
        from.expect(from.json.is_array(), "a list");
        for (const Json& element : from.json) read(from.at(element, from.name), value.emplace_back());
    } else if constexpr (Map<T>) {
        from.expect(from.json.is_object(), "an object");
        for (const auto& member : from.json.items()) {
            read(Reading{member.value(), member.key(), Strictness::lenient}, value[member.key()]);
        }
    } else {
        from.expect(from.json.is_object(), "an object");
        std::vector<std::string_view> known;
        read_members(from, value, known);
        if (from.strictness == Strictness::strict) refuse_other_keys(from.json, known);
    }
}

Json write(Time value);
Json write(Duration value);
inline Json write(Flag value) { return value.on; }
Json write(const OneOrMore& value);

template <class T>
Json write(const T& value);

template <class T>
bool is_left_out(const T& /*value*/) {
    return false;
}
template <class T>
bool is_left_out(const std::optional<T>& value) {
    return !value;
}
inline bool is_left_out(Flag value) { return !value; }
inline bool is_left_out(const OneOrMore& value) { return value.empty(); }

template <class T>
void write_members(Json::object_t& to, const T& object) {
    const auto write_member = [&]<class Member>(std::string_view name, const Member& member) {
        if constexpr (Part<Member>) {
            write_members(to, member);
        } else if constexpr (OptionalPart<Member>) {
            if (member) write_members(to, *member);
        } else if (!is_left_out(member)) {
            to.emplace_back(name, write(member));
        }
    };
    each_field(write_member, object);
}

/// Growing an ordered object copies all that it holds, so room is made for the widest of ours.
Json::object_t roomy_object();

template <class T>
Json write(const T& value) {
    if constexpr (HasTokens<T>) {
        return token(value);
    } else if constexpr (Optional<T>) {
        return value ? write(*value) : Json();
    } else if constexpr (List<T>) {
        Json::array_t list;
        list.reserve(value.size());
        for (const auto& element : value) list.push_back(write(element));
        return list;
    } else if constexpr (HasFields<T>) {
        Json::object_t object = roomy_object();
        write_members(object, value);
        return object;
    } else {
        return value;
    }
}

} // namespace codec

template <class T>
Json encode(const T& value) {
    return codec::write(value);
}

/// A member that is absent or null keeps its default. Throws a usage `Failure` that names the member.
template <class T>
T decode(const Json& json, Strictness strictness = Strictness::lenient) {
    T value{};
    codec::read(codec::Reading{json, "the message", strictness}, value);
    return value;
}

} // namespace awagc
