#include "base/codec.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "proto/batch.hpp"
#include "proto/params.hpp"
#include "proto/reasons.hpp"

#include <doctest/doctest.h>
#include <fstream>

#include <set>

namespace awagc {

TEST_CASE("inert text keeps letters and escapes what a terminal would act on") {
    CHECK(inert("naïve 日本") == "naïve 日本");
    CHECK(inert("a\n\x1b[2J\xff") == R"(a\x0a\x1b[2J\xff)");
}

TEST_CASE("the direct writer and reader of candidates agree with the library, whatever the names hold") {
    for (const char* name : {"plain", R"(},{"kind":"x],"items":[)", "\xff\n"}) {
        const proto::Candidate full{
            Kind::log, Action::remove, Reason::log_expired, name, name, name, name, Time(), true, 1, 2};
        const proto::Candidate bare{.path = name};
        std::string line = proto::batch_opening("candidates", {{"id", R"(,"items":[)"}});
        for (const auto& candidate : {full, bare}) {
            proto::append_candidate(line, candidate);
            CHECK(line.ends_with(dump_json(encode(candidate))));
            line += ',';
        }
        line.replace(line.size() - 1, 1, "]}}");
        Json read = Json::array();
        proto::each_candidate(proto::as_batch(line).value_or(proto::Batch()).items,
                              [&](const proto::Candidate& candidate) { read.push_back(encode(candidate)); });
        CHECK(read == encode(std::vector{full, bare}));
    }
}

TEST_CASE("a request is read strictly, and what our programs wrote leniently") {
    const Json newer{{"keep_last", 3}, {"root", "/a"}, {"rule", {"x", "y"}}, {"surprise", true}};
    CHECK_THROWS_AS(decode<proto::Selection>(newer, Strictness::strict), Failure);
    const auto selection = decode<proto::Selection>(newer);
    CHECK(dump_json(encode(selection)) == R"({"root":"/a","rule":["x","y"],"keep_last":3})");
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
        const std::string exit = info.group == Group::damaged ? ", exit 5" : "";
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
