#include "client/terminal.hpp"

#include "proto/environment.hpp"
#include "proto/fd.hpp"
#include "proto/text.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace awagc::client {
namespace {

constexpr std::string_view wipe_line = "\r\033[K";

bool& bar_is_shown() {
    static bool shown = false;
    return shown;
}

} // namespace

Terminal::Terminal(int fd)
    : fd_(fd), interactive_(::isatty(fd) == 1 && lookup(process_environment(), "TERM") != "dumb"),
      colours_(interactive_ && !lookup(process_environment(), "NO_COLOR")) {}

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

std::size_t Terminal::width() const {
    winsize size{};
    return interactive_ && ::ioctl(fd_, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : SIZE_MAX;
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
        err().line(err().paint(Tone::red, "awagc-client:") + ' ' + inert(message));
        err().flush();
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): there is nowhere left to say it
    }
}

void show_progress(std::string_view phase, std::uint64_t done, std::uint64_t total) {
    constexpr std::uint64_t width = 24;
    if (!err().interactive() || total == 0) return;
    const std::string filled(std::min(done * width / total, width), '#');
    err().write(fmt::format("[{:<{}}] {:>3}% {}", filled, width, done * 100 / total, inert(phase)));
    err().flush();
    bar_is_shown() = true;
}

std::optional<bool> ask(std::string_view question) {
    constexpr std::size_t answer_limit = 256;
    out().flush();
    err().write(std::string(question) + " [y/N] ");
    err().flush();
    std::string answer; // a byte at a time, to leave the rest of a script's input to the script
    for (char next = 0; next != '\n' && answer.size() < answer_limit && ::read(STDIN_FILENO, &next, 1) == 1;)
        answer += next;
    if (::isatty(STDIN_FILENO) == 0 || !answer.ends_with('\n')) err().line();
    err().flush();
    if (answer.empty()) return std::nullopt;
    answer = lower(trim(answer));
    return answer == "y" || answer == "yes";
}

} // namespace awagc::client
