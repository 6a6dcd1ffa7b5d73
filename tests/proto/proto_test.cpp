#include "proto/json.hpp"
#include "proto/reasons.hpp"
#include "proto/rpc.hpp"
#include "proto/text.hpp"
#include "proto/time.hpp"

#include <doctest/doctest.h>
#include <fstream>
#include <rapidcheck.h>
#include <set>

namespace awagc {

TEST_CASE("any bytes cross the wire without loss") {
    CHECK(rc::check(
        [](const std::string& bytes) { RC_ASSERT(parse_json(dump_json(bytes)).get<std::string>() == bytes); }));
}

TEST_CASE("inert text keeps letters and escapes what a terminal would act on") {
    CHECK(inert("naïve 日本") == "naïve 日本");
    CHECK(inert("a\n\x1b[2J\xff") == R"(a\x0a\x1b[2J\xff)");
}

TEST_CASE("a batch splits into its items whatever their names hold") {
    const std::string item = dump_json({{"kind", "log"}, {"path", R"(},{"kind":"x],"items":[)"}});
    const std::string line = rpc::batch_opening("candidates", {{"id", R"(,"items":[)"}}) + item + ',' + item + "]}}";
    std::vector<std::string> items;
    rpc::each_item(rpc::as_batch(line).value_or(rpc::Batch()).items,
                   [&](std::string_view text) { items.emplace_back(text); });
    CHECK(items == std::vector{item, item});
}

TEST_CASE("times compare by value, and bad ones are refused") {
    CHECK(parse_rfc3339("2026-01-01T00:00:00.5Z") > parse_rfc3339("2026-01-01T00:00:00Z"));
    CHECK(parse_rfc3339("2026-01-01T09:00:00+09:00") == parse_rfc3339("2026-01-01T00:00:00Z"));
    for (const char* bad : {"2026-02-30T00:00:00Z", "2026-01-01T00:00:00", "0001-01-01T00:00:00Z", "soon",
                            "2026-01-01T00:00:[00+01:00", "2026-01-01T00:00:060606060606Z"}) {
        CHECK_FALSE(parse_rfc3339(bad));
    }
}

TEST_CASE("over several targets the exit code is the first of 5, 4, 1, 3, 6, 0") {
    constexpr std::array order{5, 4, 1, 3, 6, 0};
    for (std::size_t at = 1; at < order.size(); ++at) {
        CHECK(worse(static_cast<Exit>(order.at(at)), static_cast<Exit>(order.at(at - 1))) ==
              static_cast<Exit>(order.at(at - 1)));
    }
}

TEST_CASE("the docs and the schema have the table of reasons") {
    std::set<std::string> expected_rows;
    std::map<std::string, std::set<std::string>> expected_tokens;
    for (const ReasonInfo& info : all_reasons()) {
        const std::string action(token(action_of(info.reason)));
        const std::string exit = info.verdict == Verdict::damaged ? ", exit 5" : "";
        expected_rows.insert(std::string("| `")
                                 .append(info.token)
                                 .append("` | ")
                                 .append(action)
                                 .append(exit)
                                 .append(" | ")
                                 .append(info.explanation)
                                 .append(" |"));
        expected_tokens[action].emplace(info.token);
    }
    std::set<std::string> rows;
    std::ifstream page(AWAGC_SOURCE "/docs/reasons.md");
    for (std::string line; std::getline(page, line);) {
        if (line.starts_with("| `")) rows.insert(line);
    }
    CHECK(rows == expected_rows);

    const Json schema = Json::parse(std::ifstream(AWAGC_SOURCE "/docs/protocol.schema.json"));
    std::map<std::string, std::set<std::string>> tokens;
    for (const Json& choice : schema.at("$defs").at("decision").at("oneOf")) {
        tokens[choice.at("properties").at("action").at("const")] = choice.at("properties").at("reason").at("enum");
    }
    CHECK(tokens == expected_tokens);
}

} // namespace awagc
