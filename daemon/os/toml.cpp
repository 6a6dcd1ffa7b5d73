#include "daemon/os/toml.hpp"

#include "base/quantities.hpp"
#include "base/text.hpp"
#include "daemon/os/file.hpp"

#include <algorithm>
#include <fmt/format.h>
#include <set>
#include <sstream>
#include <toml++/toml.h>

namespace awagc::os {
namespace {

constexpr std::size_t config_size_limit = 1 << 20;
/// toml++ recurses once for each part of a dotted key, and has no limit of its own on them.
constexpr std::ptrdiff_t dots_per_line_limit = 1000;

TomlNode convert(const toml::node& node, std::string_view key, const std::string& path) {
    using enum TomlNode::Type;
    TomlNode result;
    result.key = lower(key);
    result.where = fmt::format("{}:{}", path, node.source().begin.line);
    if (const auto* members = node.as_table()) {
        result.type = table;
        for (const auto& [name, member] : *members) result.children.push_back(convert(member, name.str(), path));
    } else if (const auto* elements = node.as_array()) {
        result.type = array;
        for (const toml::node& element : *elements) result.children.push_back(convert(element, key, path));
    } else if (const auto* text = node.as_string()) {
        result.type = string;
        result.text = text->get();
    } else if (const auto* number = node.as_integer()) {
        result.type = integer;
        result.text = std::to_string(number->get());
    } else {
        std::ostringstream written;
        written << toml::node_view(node);
        result.text = written.str();
    }
    return result;
}

} // namespace

void TomlNode::reject(const std::string& problem) const {
    throw Failure(Exit::bad_config, fmt::format("{}: {}", where, problem));
}

const std::vector<TomlNode>& TomlNode::members() const {
    if (type != Type::table) reject(fmt::format("{0} must be a section: [{0}]", key));
    std::set<std::string_view> seen;
    for (const TomlNode& child : children) {
        if (!seen.insert(child.key).second) child.reject(child.key + " is given twice, in different letter case");
    }
    return children;
}

const std::string& TomlNode::string() const {
    if (type != Type::string) reject(key + " must be text in quotes");
    return text;
}

Duration TomlNode::duration() const {
    const auto value = parse_duration(text);
    if (!value || *value == Duration::zero()) {
        reject(fmt::format(R"({} is "{}", but must be a duration above zero, such as "7d" or "1h30m")", key, text));
    }
    return *value;
}

TomlNode parse_toml(std::string_view text, const std::string& path) {
    for (const std::string& line : split(text, '\n')) {
        if (std::ranges::count(line, '.') <= dots_per_line_limit) continue;
        throw Failure(Exit::bad_config, fmt::format("{}: a line has more than {} dots", path, dots_per_line_limit));
    }
    try {
        return convert(toml::parse(text), "", path);
    } catch (const toml::parse_error& error) {
        throw Failure(Exit::bad_config,
                      fmt::format("{}:{}: not valid TOML: {}", path, error.source().begin.line, error.description()));
    }
}

std::optional<TomlNode> read_toml(const std::string& path) {
    try {
        const auto file = File::open(path);
        if (!file) return std::nullopt;
        return parse_toml(file->contents(config_size_limit), path);
    } catch (const Failure& failure) {
        throw Failure(Exit::bad_config, failure.what());
    }
}

} // namespace awagc::os
