#pragma once

#include "proto/json.hpp"

#include <optional>

namespace awagc::client {

enum class Output : std::uint8_t { text, json, stream };
enum class Detail : std::uint8_t { summary, every_item };

/// A command line, understood.
struct Invocation {
    /// As typed: `plan`, `gc`, `cleanup`, …
    std::string command;
    /// The daemon's method that it stands for; or `install` or `uninstall`.
    std::string method;
    /// Paths in them are absolute.
    Json params = Json::object();
    /// Whether the method chooses targets, and so needs the working directory and the environment.
    bool selects = false;
    Output output = Output::text;
    Detail detail = Detail::summary;
    bool yes = false;
    bool ephemeral = false;
    std::string socket;
};

/// Nothing if it only asked for help or the version, which is then printed. Throws a usage `Failure`.
std::optional<Invocation> parse_arguments(int argc, char** argv);

} // namespace awagc::client
