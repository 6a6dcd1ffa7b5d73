#include "base/quantities.hpp"
#include "daemon/gc/target_cache.hpp"
#include "daemon/os/stat.hpp"

#include <doctest/doctest.h>

namespace awagc::gc {

using namespace std::chrono_literals;

TEST_CASE("awa's durations are exactly awa's") {
    CHECK(parse_simple_duration(" 14 d ") == 14 * 24h);
    CHECK(parse_simple_duration("106751d") == 106751 * 24h);
    for (const char* bad : {"106752d", "2w", "1h30m", "1.5h", "-1d", "14D", "14", "d", ""})
        CHECK_FALSE(parse_simple_duration(bad));
}

TEST_CASE("our durations and sizes are read as people write them") {
    CHECK(parse_duration("2w") == 14 * 24h);
    CHECK(parse_duration("1h30m") == 90min);
    CHECK(parse_duration("7 Days") == 7 * 24h);
    for (const char* bad : {"1M", "7", "1.5h", "99999999999d"}) CHECK_FALSE(parse_duration(bad));
    CHECK(parse_size("10 GB") == 10'000'000'000);
    CHECK(parse_size("1.5GiB") == 3ULL << 29);
    for (const char* bad : {"10", "1,5GB", "-1GB", "1e30B"}) CHECK_FALSE(parse_size(bad));
}

TEST_CASE("a file that changed a moment ago may not be remembered") {
    const Time now = Time(1000s + 500ms);
    CHECK_FALSE(os::Stamp{.changed = now - 5ms}.settled(now));
    CHECK(os::Stamp{.changed = now - 100ms}.settled(now));
    CHECK_FALSE(os::Stamp{.changed = Time(999s)}.settled(now));
}

TEST_CASE("caches share one budget, and the least recently used go first") {
    struct Forty {
        bool is_kept = false;
        [[nodiscard]] static std::size_t bytes() { return 40; }
    };
    struct Other : Forty {};
    TargetCache cache(100);
    for (const char* key : {"a", "b"}) cache.give_back(key, std::make_shared<Forty>(Forty{true}));
    cache.give_back("a", cache.take<Forty>("a"));
    cache.give_back("c", std::make_shared<Forty>());
    CHECK(cache.bytes() == 80);
    CHECK_FALSE(cache.take<Forty>("b")->is_kept);
    CHECK_FALSE(cache.take<Other>("a")->is_kept);
    CHECK(cache.take<Forty>("a")->is_kept);
}

} // namespace awagc::gc
