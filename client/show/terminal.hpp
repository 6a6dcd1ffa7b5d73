#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace awagc::client {

enum class Tone : std::uint8_t { plain = 0, bold = 1, dim = 2, red = 31, green = 32, yellow = 33 };

/// Standard output or error, buffered. It prints what it is given: make users' text `inert` first.
class Terminal {
public:
    explicit Terminal(int fd);

    void write(std::string_view text);
    void line(std::string_view text = {});
    /// `lead` and `text` as whole lines. Past the width, the text goes on beneath its own start.
    [[nodiscard]] std::string wrapped(std::string_view lead, std::string_view text, std::size_t width = SIZE_MAX) const;
    void say(std::string_view lead, std::string_view text, std::size_t width = SIZE_MAX) {
        write(wrapped(lead, text, width));
    }
    void flush();
    /// Coloured on a terminal, unless `NO_COLOR` is set.
    [[nodiscard]] std::string paint(Tone tone, std::string_view text) const;
    /// In columns; without limit in a pipe.
    [[nodiscard]] std::size_t width() const { return width_; }
    [[nodiscard]] bool interactive() const { return interactive_; }

private:
    int fd_;
    bool interactive_;
    bool colours_;
    std::size_t width_ = SIZE_MAX;
    std::string buffer_;
};

/// In code points, which is near enough for aligning, and without colours.
std::size_t width_of(std::string_view text);

Terminal& out();
Terminal& err();

/// Prints an error, as inert text. Never throws.
void complain(std::string_view message) noexcept;

/// Draws a bar on standard error, if that is a terminal. The next output wipes it.
void show_progress(std::string_view phase, std::uint64_t done, std::uint64_t total);

/// Asks on standard error, and reads a line. Returns which of the `letters` was the answer. On any
/// other answer, or none, it throws a `Failure` that says what is `otherwise`.
char agree_to(std::string_view question, std::string_view otherwise, std::string_view letters = "y");

} // namespace awagc::client
