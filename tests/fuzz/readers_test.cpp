#include "tests/fuzz/readers.hpp"

#include <doctest/doctest.h>
#include <random>

namespace awagc::test {

TEST_CASE("the readers accept their seeds, and survive mutations of them") {
    std::mt19937 dice(1); // NOLINT(cert-msc*, *-generator-seed): the same inputs in every run
    for (const Reader& reader : readers()) {
        CAPTURE(reader.name);
        for (const std::string& seed : reader.seeds) {
            CHECK(reader.feed(seed));
            for (int round = 0; round < 300; ++round) {
                std::string input = seed;
                const std::size_t at = dice() % input.size();
                const std::string piece = input.substr(dice() % input.size(), dice() % 12);
                input.replace(at, dice() % 4, round % 2 == 0 ? piece : std::string(1, static_cast<char>(dice())));
                CHECK_NOTHROW(reader.feed(input));
            }
        }
    }
}

} // namespace awagc::test
