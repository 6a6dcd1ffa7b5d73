#pragma once

#include "daemon/targets/options.hpp"
#include "proto/json_fwd.hpp"

namespace awagc::service {

enum class Type : std::uint8_t { awa, agents, rule };

std::string_view token(Type type);
std::optional<Type> type_named(std::string_view token);

/// Names one target.
struct Address {
    Type type{};
    std::string root;
    /// Only a rule has one.
    std::string name;

    /// What people know it by.
    [[nodiscard]] const std::string& subject() const { return type == Type::rule ? name : root; }
    /// The same for as long as the target is: a rule keeps it when its root changes.
    [[nodiscard]] std::string key() const;
    /// For messages.
    [[nodiscard]] std::string title() const;
    /// An object with `type`, `root` and `name`, to which callers add.
    [[nodiscard]] Json json() const;
};

/// A target, and how to collect it.
struct Chosen {
    Address address;
    Options options;

    /// The options that bear on this target, as request parameters. The environment is left out.
    [[nodiscard]] Json flags() const;
};

} // namespace awagc::service
