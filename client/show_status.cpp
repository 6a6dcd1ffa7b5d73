#include "client/show.hpp"

#include "proto/text.hpp"

#include <fmt/format.h>

namespace awagc::client {
namespace {

std::string reclaimable(const Json& target) {
    if (target.at("planned_at").is_null()) return "not planned yet";
    return fmt::format("{} reclaimable in {}", byte_size(target.at("reclaimable_disk_bytes")),
                       counted(target.at("reclaimable_count"), "item"));
}

std::string obstacle(const Json& blocked) {
    const std::string reason = text_of(blocked, "reason");
    return fmt::format("{} since {} ({}): {}{}", out().paint(Tone::red, "blocked"), local_time(blocked, "since"),
                       when(blocked, "since"), reason.empty() ? "" : reason + ", ", text_of(blocked, "message"));
}

std::string as_flags(const Json& flags) {
    std::string text;
    for (const auto& [name, value] : flags.items()) {
        std::string flag = inert(name);
        std::ranges::replace(flag, '_', '-');
        text += " --" + flag;
        if (!value.is_boolean()) text += ' ' + (value.is_string() ? text_of(flags, name.c_str()) : dump_json(value));
    }
    return text;
}

std::string freed(const Json& summary) {
    return fmt::format("deleted {}, freed {}", counted(summary.at("deleted"), "item"),
                       byte_size(summary.at("disk_bytes_deleted")));
}

void show_sweep(const Json& sweep, Detail detail) {
    out().line(out().paint(Tone::bold, local_time(sweep, "time") + "  " + title_of(sweep)));
    const std::string stopped = text_of(sweep, "stopped");
    out().line(fmt::format("  by {}: {}{}{}", text_of(sweep, "by"),
                           sweep.at("summary").at("blocked") == 0 ? "" : "blocked; ", freed(sweep.at("summary")),
                           stopped.empty() ? "" : "; stopped early (" + stopped + ")"));
    std::vector<std::string> parts;
    for (const Json& setting : sweep.at("settings"))
        parts.push_back(text_of(setting, "name") + '=' + text_of(setting, "value"));
    out().line(out().paint(Tone::dim, fmt::format("  policy: {}", fmt::join(parts, " "))));
    parts.clear();
    for (const Json& row : sweep.at("reasons")) parts.push_back(number(row.at("count")) + ' ' + text_of(row, "reason"));
    if (!parts.empty()) out().line(fmt::format("  reasons: {}", fmt::join(parts, ", ")));
    for (const Json& failure : sweep.at("failures"))
        out().line("  " + out().paint(Tone::red, "failed: ") + text_of(failure, "error"));
    constexpr std::size_t examples = 3;
    for (std::size_t position = 0; const Json& record : sweep.at("records")) {
        if (detail == Detail::summary && position++ == examples) break;
        out().line(
            fmt::format("  deleted {} {}{}", text_of(record, "kind"), text_of(record, "id"), text_of(record, "path")));
    }
    show_remainder(out(), sweep.at("records").size(), detail, examples);
    if (sweep.at("records_omitted") != 0)
        out().line("  ... and " + number(sweep.at("records_omitted")) + " that the history does not name");
}

} // namespace

void show_status(const Json& status) {
    out().line(fmt::format("awagcd {} (pid {}), schedule {}, every {}", text_of(status, "version"),
                           status.at("pid").get<int>(), text_of(status, "schedule"), text_of(status, "interval")));
    if (!status.at("config_error").is_null()) {
        out().line(out().paint(Tone::red, "The config is invalid, so the schedule is paused: ") +
                   text_of(status, "config_error"));
    }
    if (status.at("targets").empty()) out().line("No targets; `awagc-client add` in a project enrols it.");
    for (const Json& target : status.at("targets")) {
        out().line('\n' + out().paint(Tone::bold, title_of(target)));
        out().line("  " + reclaimable(target));
        if (!target.value("flags", Json()).empty()) out().line("  enrolled with" + as_flags(target.at("flags")));
        const std::string next =
            target.at("enrolled") == true
                ? fmt::format("next run {} ({})", when(target, "next_run_at"), text_of(target, "schedule"))
                : "not enrolled";
        out().line(fmt::format("  last plan {}, last sweep {}, {}", when(target, "planned_at"),
                               when(target, "swept_at"), next));
        if (!target.at("blocked").is_null()) out().line("  " + obstacle(target.at("blocked")));
    }
}

void show_event(const Json& event) {
    std::string line = fmt::format("{}  {:<9} ", local_time(event, "time"), text_of(event, "event"));
    if (!event.contains("target")) {
        return out().line(
            line + (event.at("config_error").is_null() ? "read anew" : "invalid: " + text_of(event, "config_error")));
    }
    const Json& target = event.at("target");
    line += title_of(target);
    if (event.contains("summary")) line += fmt::format(": {}, by {}", freed(event.at("summary")), text_of(event, "by"));
    if (event.at("event") == "planned") line += ": " + reclaimable(target);
    if (!target.at("blocked").is_null()) line += "; " + obstacle(target.at("blocked"));
    out().line(line);
}

void show_history(const Json& result, Detail detail) {
    const Json& sweeps = result.at("sweeps");
    if (sweeps.empty()) out().line("No sweeps to list.");
    for (const Json& sweep : sweeps) {
        if (&sweep != &sweeps.front()) out().line();
        show_sweep(sweep, detail);
    }
}

} // namespace awagc::client
