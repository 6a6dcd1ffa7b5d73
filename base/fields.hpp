#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

/// Lists a struct's members, so that `encode` and `decode` can write and read it as a JSON object with those keys.
#define AWAGC_FIELDS(...)                                                                                              \
    static constexpr std::string_view field_names = #__VA_ARGS__;                                                      \
    auto fields() { return std::tie(__VA_ARGS__); }                                                                    \
    [[nodiscard]] auto fields() const { return std::tie(__VA_ARGS__); }

/// The same, for a struct whose members join those of the object that holds it.
#define AWAGC_PART(...)                                                                                                \
    AWAGC_FIELDS(__VA_ARGS__)                                                                                          \
    static constexpr bool is_part = true;

namespace awagc {

/// Written as null when it is empty. An empty `std::optional` is left out instead.
template <class T>
struct Nullable : std::optional<T> {
    using std::optional<T>::optional;
    Nullable(const std::optional<T>& value) : std::optional<T>(value) {}
};

/// A boolean that is left out when it is false.
struct Flag {
    Flag(bool value = false) : on(value) {}
    operator bool() const { return on; }
    bool on;
};

/// One string or a list of them. It is left out when it is empty.
struct OneOrMore : std::vector<std::string> {
    using vector::vector;
};

/// A number of bytes, which may also be written as "10GiB".
enum class ByteSize : std::uint64_t {};

template <class T>
concept HasFields = requires { T::field_names; };

template <class T>
constexpr auto field_names_of = [] {
    std::array<std::string_view, std::ranges::count(T::field_names, ',') + 1> names;
    std::string_view rest = T::field_names;
    for (std::string_view& name : names) {
        name = rest.substr(0, rest.find(','));
        rest.remove_prefix(std::min(name.size() + 2, rest.size()));
    }
    return names;
}();

/// Calls `visit(name, member...)` for each field, with that member of each of the objects.
template <class Visit, class T, class... Others>
void each_field(Visit visit, T& object, Others&... others) {
    constexpr auto& names = field_names_of<std::remove_const_t<T>>;
    const auto at = [&]<std::size_t position>(std::integral_constant<std::size_t, position>) {
        visit(names[position], std::get<position>(object.fields()), std::get<position>(others.fields())...);
    };
    [&]<std::size_t... position>(std::index_sequence<position...>) {
        (at(std::integral_constant<std::size_t, position>()), ...);
    }(std::make_index_sequence<names.size()>());
}

using Tokens = std::span<const std::string_view>;

/// An enum beside which `tokens_of` names each value, in order.
template <class E>
concept HasTokens = requires(E value) { Tokens(tokens_of(value)); };

template <HasTokens E>
std::string_view token(E value) {
    return tokens_of(value)[static_cast<std::size_t>(value)];
}

template <HasTokens E>
std::optional<E> from_token(std::string_view text) {
    const Tokens tokens = tokens_of(E());
    const auto found = std::ranges::find(tokens, text);
    return found == tokens.end() ? std::nullopt : std::optional(static_cast<E>(found - tokens.begin()));
}

} // namespace awagc

#define AWAGC_TOKENS(Enum, ...)                                                                                        \
    inline Tokens tokens_of(Enum) {                                                                                    \
        static constexpr auto tokens = std::to_array<std::string_view>({__VA_ARGS__});                                 \
        return tokens;                                                                                                 \
    }
