#pragma once

#include "client/show/terminal.hpp"

#include <vector>

namespace awagc::client {

/// Prints rows in aligned columns. On a terminal, the last column wraps within itself.
class Table {
public:
    struct Cell {
        Cell(std::string content, Tone colour = Tone::plain) : text(std::move(content)), tone(colour) {}
        Cell(std::string_view content, Tone colour = Tone::plain) : text(content), tone(colour) {}
        Cell(const char* content, Tone colour = Tone::plain) : text(content), tone(colour) {}
        std::string text;
        Tone tone;
    };

    /// A `<` or `>` for each column.
    explicit Table(std::string_view alignment) : alignment_(alignment) {}

    void heading(std::initializer_list<const char*> names);
    void row(std::vector<Cell> cells) { rows_.push_back(std::move(cells)); }
    void print(Terminal& to) const;

private:
    std::string_view alignment_;
    std::vector<std::vector<Cell>> rows_;
};

} // namespace awagc::client
