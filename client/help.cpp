#include "client/help.hpp"

#include "base/text.hpp"

#include <fmt/format.h>

namespace awagc::client {
namespace {

constexpr std::size_t help_width = 80;

/// The commands that can follow `parent`, which is null at the start.
std::vector<const Command*> commands_within(const Command* parent) {
    const std::string prefix = parent != nullptr ? std::string(parent->words) + ' ' : "";
    std::vector<const Command*> within;
    for (const Command& command : commands()) {
        const bool is_next =
            command.words.starts_with(prefix) && command.words.find(' ', prefix.size()) == std::string_view::npos;
        if (is_next) within.push_back(&command);
    }
    return within;
}

std::string last_word(const Command& command) { return std::string(command.words.substr(command.words.find(' ') + 1)); }

std::vector<const Option*> options_of(const Command* command) {
    std::vector<const Option*> options = command != nullptr ? command->options : std::vector<const Option*>();
    options.append_range(common_options());
    return options;
}

std::string term_of(const Option& option) {
    return std::string(trim(fmt::format("{} {}", replaced(option.names, {{",", ", "}}), option.value)));
}

std::string synopsis(const Command& command) {
    std::string text(command.words);
    for (const Option* option : command.options) {
        if (option->names.empty())
            text += option->is_required ? fmt::format(" {}", option->value) : fmt::format(" [{}]", option->value);
    }
    return command.run != nullptr ? text : text + " COMMAND";
}

void list_commands(Terminal& to, const Command* parent) {
    std::string_view group;
    for (const Command* command : commands_within(parent)) {
        if (std::exchange(group, command->group) != command->group) {
            to.line('\n' + to.paint(Tone::bold, parent != nullptr ? "Commands:" : std::string(group) + ':'));
        }
        to.say(fmt::format("  {:<9}  ", last_word(*command)), command->summary, help_width);
    }
}

std::string roff(std::string_view text) {
    return replaced(text,
                    {{"\\", "\\e"}, {"-", "\\-"}, {"`", "\\(ga"}, {"'", "\\(aq"}, {"\"", "\\(dq"}, {"~", "\\(ti"}});
}

void define(std::string_view term, std::string_view meaning) {
    out().line(fmt::format(".TP\n.B {}\n{}", roff(term), roff(meaning)));
}

/// Where the finished words of a command line have got to.
struct Typed {
    const Command* command = nullptr;
    const Option* awaiting_value = nullptr;
};

Typed typed_in(std::span<const std::string> words) {
    Typed typed;
    for (const std::string& word : words) {
        if (std::exchange(typed.awaiting_value, nullptr) != nullptr) continue;
        for (const Option* option : options_of(typed.command)) {
            if (option->long_name() == word && !option->value.empty()) typed.awaiting_value = option;
        }
        for (const Command* next : commands_within(typed.command)) {
            if (last_word(*next) == word) typed.command = next;
        }
    }
    return typed;
}

} // namespace

void show_help(Terminal& to, const Command* command) {
    to.say("", command != nullptr ? command->summary : purpose, help_width);
    to.line(fmt::format("\nUsage: awagc-client {} [FLAGS]", command != nullptr ? synopsis(*command) : "COMMAND"));
    list_commands(to, command);
    to.line('\n' + to.paint(Tone::bold, "Flags:"));
    for (const Option* option : options_of(command))
        to.say(fmt::format("  {:<18}  ", term_of(*option)), option->help, help_width);
    if (command == nullptr) return to.line("\n`awagc-client COMMAND --help` lists the flags of one command.");
    to.line(fmt::format("\n{}\n  {}", to.paint(Tone::bold, "Example:"),
                        trim(fmt::format("awagc-client {} {}", command->words, command->example))));
}

void show_man_page() {
    out().line(fmt::format(R"(.\" Made by `./dev manual` from client/description.cpp.
.TH AWAGC-CLIENT 1 "" awagc
.SH NAME
awagc\-client \- collect the garbage that AI agent tools leave behind
.SH SYNOPSIS
.B awagc\-client
.I command
.RI [ flags ]
.SH DESCRIPTION
{} The work is done by
.BR awagcd (1),
which it starts when none is running.
.SH COMMANDS)",
                           roff(purpose)));
    std::vector<const Option*> flags = common_options();
    std::string_view group;
    for (const Command& command : commands()) {
        if (command.run == nullptr) continue;
        if (std::exchange(group, command.group) != command.group) out().line(".SS " + roff(group));
        std::string takes;
        for (const Option* option : command.options) {
            if (option->names.empty()) continue;
            takes.append(takes.empty() ? " It takes " : ", ").append(option->long_name());
            if (!std::ranges::contains(flags, option->names, &Option::names)) flags.push_back(option);
        }
        define(synopsis(command), fmt::format("{}.{}{}", command.summary, takes, takes.empty() ? "" : "."));
    }
    out().line(".SH FLAGS\nEvery command takes the first four.");
    for (const Option* flag : flags) define(term_of(*flag), std::string(flag->help) + '.');
    out().line(
        ".SH CONFIG\nThe config is\n.IR $XDG_CONFIG_HOME/awagc/config.toml ,\nby default below\n.IR \\(ti/.config .");
    for (const auto& [key, meaning] : config_keys()) define(key, meaning);
    out().line(".SH EXIT STATUS");
    for (const auto& [code, meaning] : exit_codes()) define(code, meaning);
    out().line(".SH SEE ALSO\n.BR awagcd (1),\nand the manual in\n.I share/doc/awagc\nunder the same prefix.");
}

void show_completions(const std::vector<std::string>& words) {
    const std::string current = words.empty() ? "" : words.back();
    const auto offer = [&](std::string_view word, std::string_view help) {
        if (word.starts_with(current)) out().line(fmt::format("{}\t{}", word, help));
    };
    const auto [command, awaiting_value] = typed_in(std::span(words).first(words.empty() ? 0 : words.size() - 1));
    if (awaiting_value != nullptr) {
        for (const std::string& choice : awaiting_value->choices) offer(choice, awaiting_value->value);
    } else if (current.starts_with('-')) {
        for (const Option* option : options_of(command)) offer(option->long_name(), option->help);
    } else {
        for (const Command* next : commands_within(command)) offer(last_word(*next), next->summary);
    }
}

} // namespace awagc::client
