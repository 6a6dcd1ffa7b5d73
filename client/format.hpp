#pragma once

#include "client/terminal.hpp"
#include "proto/json_fwd.hpp"
#include "proto/reasons.hpp"
#include "proto/time.hpp"

#include <vector>

/// Values as people read them. Every string that comes back is inert.
namespace awagc::client {

/// "1.5 GiB"
std::string byte_size(std::uint64_t bytes);
/// "12,345"
std::string number(std::uint64_t count);
/// "1 item", "2 items"
std::string counted(std::uint64_t count, std::string_view noun);
/// "3 days"
std::string span(Duration duration);

/// A string member; empty if it is absent or null.
std::string text_of(const Json& object, const char* key);
/// How long ago a time member was.
Duration age_of(const Json& object, const char* key);
/// A time member as "3 days ago", "in 5 minutes" or "never".
std::string when(const Json& object, const char* key);
/// A time member by the local clock.
std::string local_time(const Json& object, const char* key);
/// "awa store /path", and so on.
std::string title_of(const Json& target);
/// The reason that a `reason` member names.
const ReasonInfo& reason_of(const Json& object);
Tone tone_of(const ReasonInfo& reason);

/// Prints rows in aligned columns.
class Table {
public:
    struct Cell {
        Cell(std::string content, Tone colour = Tone::plain)
            : text(std::move(content)), tone(colour) {}                                       // NOLINT(*-explicit-*)
        Cell(const char* content, Tone colour = Tone::plain) : text(content), tone(colour) {} // NOLINT(*-explicit-*)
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
