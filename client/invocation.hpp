#pragma once

#include "proto/params.hpp"

namespace awagc::client {

enum class Output : std::uint8_t { text, json, stream };
enum class Detail : std::uint8_t { summary, every_item, bulk_too };

struct Command;

/// A command line, understood. Paths in it are absolute.
struct Invocation {
    const Command* command = nullptr;
    /// The first word of the command, which `--json` reports.
    std::string name;
    /// This program, as it was typed.
    std::string program;

    proto::Selection selection;
    std::optional<std::string> item;
    std::optional<std::string> path;
    std::optional<std::string> plan_id;
    std::optional<std::int64_t> limit;
    Flag yes;
    Flag dry_run;
    Flag undoable;
    Flag follow;
    Flag list;
    Flag check;

    Flag json;
    Flag stream;
    Detail detail = Detail::summary;
    Flag ephemeral;
    std::optional<std::string> socket;

    /// Accepted, and without effect.
    Flag strict;
    std::optional<std::string> trust_mode;

    [[nodiscard]] Output output() const { return json ? Output::json : stream ? Output::stream : Output::text; }
};

} // namespace awagc::client
