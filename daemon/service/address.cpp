#include "daemon/service/address.hpp"

#include "daemon/gc/quantities.hpp"
#include "proto/json.hpp"

namespace awagc::service {
namespace {

constexpr std::array<std::string_view, 3> type_names{"awa", "agents", "rule"};

} // namespace

std::string_view token(Type type) { return type_names.at(static_cast<std::size_t>(type)); }

std::optional<Type> type_named(std::string_view token) {
    const auto* found = std::ranges::find(type_names, token);
    return found == type_names.end() ? std::nullopt : std::optional(static_cast<Type>(found - type_names.begin()));
}

std::string Address::key() const { return std::string(token(type)) + ':' + subject(); }

std::string Address::title() const { return std::string(token(type)) + ' ' + subject(); }

Json Address::json() const {
    Json object{{"type", token(type)}, {"root", root}};
    if (type == Type::rule) object["name"] = name;
    return object;
}

Json Chosen::flags() const {
    Json flags = Json::object();
    if (options.keep_last) flags["keep_last"] = *options.keep_last;
    if (options.older_than) flags["older_than"] = gc::format_duration(*options.older_than);
    if (options.committed) flags["committed"] = true;
    if (options.only) flags[std::string(awagc::token(*options.only)) + "s_only"] = true;
    if (!options.config.empty()) flags["config"] = options.config;
    if (options.all && address.type == Type::agents) flags["all"] = true;
    return flags;
}

} // namespace awagc::service
