#pragma once

#include "base/failure.hpp"
#include "base/time.hpp"

#include <optional>
#include <vector>

namespace awagc::os {

/// A value in a TOML file.
struct TomlNode {
    enum class Type : std::uint8_t { table, array, integer, string, other };

    std::string key;   ///< In lower case.
    std::string where; ///< "path:line"
    Type type = Type::other;
    std::string text; ///< A string's content, or any other plain value as TOML writes it.
    std::vector<TomlNode> children;

    /// Throws the invalid-config `Failure` that names this line.
    [[noreturn]] void reject(const std::string& problem) const;
    /// The children of what must be a table. Two keys that differ only in letter case are rejected.
    [[nodiscard]] const std::vector<TomlNode>& members() const;
    /// What must be a string.
    [[nodiscard]] const std::string& string() const;
    /// What must be a duration above zero.
    [[nodiscard]] Duration duration() const;
};

TomlNode parse_toml(std::string_view text, const std::string& path);
/// Nothing if the file is absent. One that cannot be read is an invalid config, never the defaults.
std::optional<TomlNode> read_toml(const std::string& path);

} // namespace awagc::os
