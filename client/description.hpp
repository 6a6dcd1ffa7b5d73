#pragma once

#include "base/failure.hpp"
#include "client/invocation.hpp"

#include <variant>

/// The one description of the command line. The parser, `--help`, the man page and the completions are made from it.
namespace awagc::client {

struct Option {
    /// A duration in the one form that `gc` has always taken.
    struct SimpleDuration {
        std::optional<Duration>* value;
    };
    using Variable =
        std::variant<Flag*, Detail*, std::optional<std::string>*, OneOrMore*, std::optional<std::int64_t>*,
                     std::optional<Duration>*, SimpleDuration, std::optional<ByteSize>*, std::optional<proto::AgeBy>*>;

    /// Such as "-y,--yes". Empty for an argument without a name.
    std::string_view names;
    /// What stands for its value in the help. DIR, FILE and PATH are made absolute. Empty for a flag.
    std::string_view value;
    std::string_view help;
    Variable (*variable)(Invocation&);
    /// The values that it takes, if there are only a few.
    std::vector<std::string> choices;
    bool is_required = false;

    [[nodiscard]] bool is_path() const { return value == "DIR" || value == "FILE" || value == "PATH"; }
    /// "--yes"
    [[nodiscard]] std::string_view long_name() const { return names.substr(names.find(',') + 1); }
};

struct Command {
    /// What a person wants to do, under which `--help` lists it.
    std::string_view group;
    /// One word, or two for a command within another.
    std::string_view words;
    std::string_view summary;
    std::string_view example;
    /// Besides the `common_options`.
    std::vector<const Option*> options;
    /// Null for one that only has commands within it.
    Exit (*run)(Invocation&) = nullptr;
};

const std::vector<Command>& commands();
/// Every command takes these.
const std::vector<const Option*>& common_options();
/// These may also stand before the command.
const std::vector<const Option*>& leading_options();

/// A term of the man page, and what it means.
using Definition = std::pair<std::string_view, std::string_view>;
const std::vector<Definition>& config_keys();
const std::vector<Definition>& exit_codes();

constexpr std::string_view purpose = "Collects the garbage that AI agent tools leave behind, and says why.";

} // namespace awagc::client
