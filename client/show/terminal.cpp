#include "client/show/terminal.hpp"

#include "base/environment.hpp"
#include "base/failure.hpp"
#include "base/fd.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace awagc::client {
namespace {

constexpr std::string_view wipe_line = "\r\033[K";

bool& bar_is_shown() {
    static bool shown = false;
    return shown;
}

/// With the spaces before it. A command in backticks is one word if it fits in `room`, so that it can be copied.
std::string_view first_word(std::string_view text, std::size_t room) {
    std::size_t within = text.find_first_not_of(' ');
    if (within < text.size() && text[within] == '`' && text.find('`', within + 1) - within < room - 1)
        within = text.find('`', within + 1);
    return text.substr(0, text.find(' ', within));
}

} // namespace

Terminal::Terminal(int fd)
    : fd_(fd), interactive_(::isatty(fd) == 1 && lookup(process_environment(), "TERM") != "dumb"),
      colours_(interactive_ && !lookup(process_environment(), "NO_COLOR")) {
    winsize size{};
    if (interactive_ && ::ioctl(fd_, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) width_ = size.ws_col;
}

void Terminal::write(std::string_view text) {
    constexpr std::size_t buffer_size = 48 << 10;
    if (buffer_.size() + text.size() > buffer_size) flush();
    text.size() > buffer_size ? write_all(fd_, text, "the output") : static_cast<void>(buffer_ += text);
}

void Terminal::line(std::string_view text) {
    write(text);
    write("\n");
}

void Terminal::flush() {
    if (std::exchange(bar_is_shown(), false)) write_all(STDERR_FILENO, wipe_line, "the terminal");
    write_all(fd_, buffer_, "the output");
    buffer_.clear();
}

std::string Terminal::paint(Tone tone, std::string_view text) const {
    if (!colours_ || tone == Tone::plain || text.empty()) return std::string(text);
    return fmt::format("\033[{}m{}\033[0m", static_cast<int>(tone), text);
}

std::string Terminal::wrapped(std::string_view lead, std::string_view text, std::size_t width) const {
    width = std::min(width, width_);
    std::string lines(lead);
    if (text.empty()) lines.erase(lines.find_last_not_of(' ') + 1);
    if (width == SIZE_MAX) return lines.append(text) + '\n';
    const std::size_t start = width_of(lead);
    const std::size_t text_start = start + std::min(text.find_first_not_of(' '), text.size());
    const std::size_t indent = text_start <= width * 2 / 3 ? text_start : 6;
    for (std::size_t column = start; !text.empty();) {
        std::string_view word = first_word(text, width - indent);
        text.remove_prefix(word.size());
        if (column > indent && column + width_of(word) > width) {
            lines.erase(lines.find_last_not_of(' ') + 1).append("\n").append(column = indent, ' ');
            word = trim(word);
        }
        lines += word;
        column += width_of(word);
    }
    return lines + '\n';
}

std::size_t width_of(std::string_view text) {
    std::size_t width = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '\033') {
            at = std::min(text.find('m', at), text.size());
        } else if ((text[at] & 0xC0) != 0x80) {
            ++width;
        }
    }
    return width;
}

Terminal& out() {
    static Terminal terminal(STDOUT_FILENO);
    return terminal;
}

Terminal& err() {
    static Terminal terminal(STDERR_FILENO);
    return terminal;
}

void complain(std::string_view message) noexcept {
    try {
        err().say(err().paint(Tone::red, "awagc-client: "), inert(message));
        err().flush();
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): there is nowhere left to say it
    }
}

void show_progress(std::string_view phase, std::uint64_t done, std::uint64_t total) {
    constexpr std::uint64_t width = 24;
    if (!err().interactive()) return;
    if (total == 0) {
        err().write(fmt::format("{}: {}", inert(phase), done));
    } else {
        const std::string filled(std::min(done * width / total, width), '#');
        err().write(fmt::format("[{:<{}}] {:>3}% {}", filled, width, done * 100 / total, inert(phase)));
    }
    err().flush();
    bar_is_shown() = true;
}

char agree_to(std::string_view question, std::string_view otherwise, std::string_view letters) {
    constexpr std::size_t answer_limit = 256;
    out().flush();
    err().write(fmt::format("\n{} [y/N] ", question));
    err().flush();
    std::string answer; // a byte at a time, to leave the rest of a script's input to the script
    for (char next = 0; next != '\n' && answer.size() < answer_limit && ::read(STDIN_FILENO, &next, 1) == 1;)
        answer += next;
    if (::isatty(STDIN_FILENO) == 0 || !answer.ends_with('\n')) err().line();
    err().flush();
    if (answer.empty())
        throw Failure(Exit::usage, fmt::format("there was no answer, so {}; pass --yes to go on unasked", otherwise));
    answer = lower(trim(answer));
    const bool is_word = answer.size() == 1 || answer == "yes" || answer == "undo" || answer == "undoable";
    if (!is_word || !letters.contains(answer.front())) throw Failure(Exit::failed, std::string(otherwise));
    return answer.front();
}

} // namespace awagc::client
