#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace awagc::client {

enum class Tone : std::uint8_t { plain = 0, bold = 1, dim = 2, red = 31, green = 32, yellow = 33 };

/// Standard output or error, buffered. It prints what it is given: make users' text `inert` first.
class Terminal {
public:
    explicit Terminal(int fd);

    void write(std::string_view text);
    void line(std::string_view text = {});
    void flush();
    /// Coloured on a terminal, unless `NO_COLOR` is set.
    [[nodiscard]] std::string paint(Tone tone, std::string_view text) const;
    /// In columns; without limit in a pipe.
    [[nodiscard]] std::size_t width() const;
    [[nodiscard]] bool interactive() const { return interactive_; }

private:
    int fd_;
    bool interactive_;
    bool colours_;
    std::string buffer_;
};

Terminal& out();
Terminal& err();

/// Prints an error, as inert text. Never throws.
void complain(std::string_view message) noexcept;

/// Draws a bar on standard error, if that is a terminal. The next output wipes it.
void show_progress(std::string_view phase, std::uint64_t done, std::uint64_t total);

/// Asks on standard error, and reads a line. Nothing if standard input has none.
std::optional<bool> ask(std::string_view question);

} // namespace awagc::client
