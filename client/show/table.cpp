#include "client/show/table.hpp"

#include <algorithm>

namespace awagc::client {

void Table::heading(std::initializer_list<const char*> names) {
    auto& cells = rows_.emplace_back();
    for (const char* name : names) cells.emplace_back(name, Tone::dim);
}

void Table::print(Terminal& to) const {
    std::vector<std::size_t> widths(alignment_.size());
    for (const auto& cells : rows_) {
        for (std::size_t column = 0; column < cells.size(); ++column) {
            widths.at(column) = std::max(widths.at(column), width_of(cells[column].text));
        }
    }
    for (const auto& cells : rows_) {
        std::string lead = "  ";
        for (std::size_t column = 0; column < cells.size(); ++column) {
            const auto& [text, tone] = cells[column];
            const std::string padding(widths[column] - width_of(text), ' ');
            const bool right = alignment_[column] == '>';
            if (right) lead += padding;
            if (column + 1 == cells.size()) to.say(lead, to.paint(tone, text));
            lead.append(to.paint(tone, text)).append(right ? "" : padding).append("  ");
        }
    }
}

} // namespace awagc::client
