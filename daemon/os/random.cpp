#include "daemon/os/random.hpp"

#include "base/failure.hpp"

#include <cerrno>
#include <fmt/format.h>
#include <sys/random.h>

namespace awagc::os {

std::uint64_t random_number() {
    std::uint64_t number = 0;
    if (::getentropy(&number, sizeof number) != 0) throw SystemFailure(errno, "read", "random bytes");
    return number;
}

std::string random_token() { return fmt::format("{:016x}", random_number()); }

} // namespace awagc::os
