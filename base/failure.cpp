#include "base/failure.hpp"

#include "base/platform.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

namespace awagc {

Exit worse(Exit one, Exit other) {
    constexpr std::array order{Exit::interrupted, Exit::usage,     Exit::damaged,       Exit::bad_config,
                               Exit::failed,      Exit::not_found, Exit::lease_timeout, Exit::ok};
    return std::ranges::find(order, one) < std::ranges::find(order, other) ? one : other;
}

Exit exit_of(const std::exception& problem) {
    const auto* failure = dynamic_cast<const Failure*>(&problem);
    return failure != nullptr ? failure->exit() : Exit::failed;
}

SystemFailure::SystemFailure(int code, std::string_view verb, std::string_view path)
    : Failure(Exit::failed, "cannot " + std::string(verb) + " " + std::string(path) + ": " +
                                std::generic_category().message(code) + std::string(advice_on(code))),
      code_(code) {}

bool SystemFailure::disk_full() const { return code_ == ENOSPC || code_ == EDQUOT; }

} // namespace awagc
