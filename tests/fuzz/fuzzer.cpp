// libFuzzer's entry points. READER names the reader; the last argument is a folder for the corpus.

#include "base/environment.hpp"
#include "tests/fuzz/readers.hpp"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <stdexcept>

namespace {

const awagc::test::Reader& chosen() {
    const auto& all = awagc::test::readers();
    static const auto found =
        std::ranges::find(all, awagc::process_environment()["READER"], &awagc::test::Reader::name);
    if (found == all.end()) throw std::invalid_argument("READER names no reader");
    return *found;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
    for (int number = 0; const std::string& seed : chosen().seeds) {
        std::ofstream(std::string((*argv)[*argc - 1]) + "/seed" + std::to_string(number++)) << seed;
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const auto feed = chosen().feed;
    feed({data, data + size});
    return 0;
}
// NOLINTEND(readability-identifier-naming)
