#include "base/codec.hpp"

#include "base/quantities.hpp"

#include <fmt/ranges.h>

namespace awagc::codec {
namespace {

template <class T>
T parsed(const Reading& from, std::optional<T> (*parse)(std::string_view), std::string_view what) {
    const auto* text = from.json.get_ptr<const std::string*>();
    const auto value = text != nullptr ? parse(*text) : std::nullopt;
    from.expect(value.has_value(), what);
    return value.value_or(T());
}

} // namespace

void Reading::expect(bool holds, std::string_view what) const {
    if (!holds) throw Failure(Exit::usage, fmt::format("{} must be {}", name, what));
}

void read(const Reading& from, bool& value) {
    from.expect(from.json.is_boolean(), "true or false");
    value = from.json;
}

void read(const Reading& from, Flag& value) { read(from, value.on); }

void read(const Reading& from, std::int64_t& value) {
    from.expect(from.json.is_number_integer() && from.json.get<std::int64_t>() >= 0, "a whole number, 0 or more");
    value = from.json;
}

void read(const Reading& from, std::uint64_t& value) {
    from.expect(from.json.is_number_unsigned(), "a whole number, 0 or more");
    value = from.json;
}

void read(const Reading& from, double& value) {
    from.expect(from.json.is_number(), "a number");
    value = from.json;
}

void read(const Reading& from, std::string& value) {
    from.expect(from.json.is_string(), "a string");
    value = from.json;
    from.expect(from.strictness == Strictness::lenient || (!value.empty() && !value.contains('\0')),
                "a string that is not empty and has no NUL");
}

void read(const Reading& from, OneOrMore& value) {
    from.json.is_array() ? read<std::vector<std::string>>(from, value) : read(from, value.emplace_back());
}

void read(const Reading& from, Time& value) { value = parsed(from, parse_rfc3339, "an RFC 3339 time"); }

void read(const Reading& from, Duration& value) { value = parsed(from, parse_duration, "a duration such as 30d"); }

void read(const Reading& from, ByteSize& value) {
    value = ByteSize(from.json.is_number_unsigned() ? from.json.get<std::uint64_t>()
                                                    : parsed(from, parse_size, "a size such as 10GiB"));
}

void read(const Reading& from, Exit& value) {
    from.expect(from.json.is_number_integer(), "an exit code");
    value = from.json;
}

std::size_t read_token(const Reading& from, Tokens tokens) {
    const auto* text = from.json.get_ptr<const std::string*>();
    const auto found = text != nullptr ? std::ranges::find(tokens, *text) : tokens.end();
    if (found == tokens.end()) from.expect(false, fmt::format("one of {}", fmt::join(tokens, ", ")));
    return static_cast<std::size_t>(found - tokens.begin());
}

void refuse_other_keys(const Json& object, const std::vector<std::string_view>& known) {
    for (const auto& member : object.items()) {
        if (std::ranges::contains(known, member.key())) continue;
        throw Failure(Exit::usage, fmt::format(R"(this method has no parameter "{}")", member.key()));
    }
}

Json write(Time value) { return format_rfc3339(value); }

Json write(Duration value) { return format_duration(value); }

Json write(const OneOrMore& value) {
    return value.size() == 1 ? Json(value.front()) : write<std::vector<std::string>>(value);
}

Json::object_t roomy_object() {
    Json::object_t object;
    object.reserve(28);
    return object;
}

} // namespace awagc::codec
