#pragma once

#include "client/description.hpp"
#include "client/show/terminal.hpp"

namespace awagc::client {

/// With no command, lists them all.
void show_help(Terminal& to, const Command* command);

/// Prints docs/man/awagc-client.1.
void show_man_page();

/// Prints what may complete the last of these words, each with a tab and what it does. Prints nothing where a path may.
void show_completions(const std::vector<std::string>& words);

} // namespace awagc::client
