#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace awagc {

/// An owned descriptor. A borrowed one is a plain `int`.
class Fd {
public:
    Fd() = default;
    explicit Fd(int raw) : raw_(raw) {}
    Fd(Fd&& other) noexcept : raw_(other.release()) {}
    Fd& operator=(Fd&& other) noexcept {
        std::swap(raw_, other.raw_);
        return *this;
    }
    Fd(const Fd&) = delete;
    Fd& operator=(const Fd&) = delete;
    ~Fd();

    [[nodiscard]] int get() const { return raw_; }
    int release() { return std::exchange(raw_, -1); }
    explicit operator bool() const { return raw_ >= 0; }

private:
    int raw_ = -1;
};

/// Returns 0 at the end. `name` is for the failure's message.
std::size_t read_some(int fd, char* buffer, std::size_t size, std::string_view name);
std::string read_all(int fd, std::string_view name);
void write_all(int fd, std::string_view bytes, std::string_view name);

} // namespace awagc
