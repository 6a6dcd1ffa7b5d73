#include "proto/batch.hpp"

#include "base/codec.hpp"

#include <charconv>
#include <fmt/compile.h>

namespace awagc::proto {
namespace {

// None of these can occur inside a JSON string, where a quote is escaped.
constexpr std::string_view items_opening = R"(,"items":[)";
constexpr std::string_view item_boundary = R"(},{"kind":")";
constexpr std::string_view candidates_opening = R"("candidates":[)";

void each_item(std::string_view items, const Write& visit) {
    for (std::size_t end = 0; (end = items.find(item_boundary)) != std::string_view::npos;) {
        visit(items.substr(0, end + 1));
        items.remove_prefix(end + 2);
    }
    if (!items.empty()) visit(items);
}

void append_value(std::string& out, const std::string& text) { append_json_string(out, text); }
void append_value(std::string& out, Time time) { append_json_string(out, format_rfc3339(time)); }
void append_value(std::string& out, Flag /*on*/) { out += "true"; }
void append_value(std::string& out, std::uint64_t number) { out += fmt::format_int(number).c_str(); }
void append_value(std::string& out, HasTokens auto value) { out.append(1, '"').append(token(value)).append(1, '"'); }
template <class T>
void append_value(std::string& out, const std::optional<T>& value) {
    if (value) append_value(out, *value);
}

void read_value(std::string_view text, std::string& value) { value = text; }
void read_value(std::string_view text, Time& value) { value = parse_rfc3339(text).value_or(Time()); }
void read_value(std::string_view /*text*/, Flag& value) { value = true; }
void read_value(std::string_view text, std::uint64_t& value) {
    std::from_chars(text.data(), text.data() + text.size(), value);
}
template <HasTokens E>
void read_value(std::string_view text, E& value) {
    const auto known = from_token<E>(text);
    if (!known) throw Failure(Exit::failed, "the daemon is newer than this client; use the client beside it");
    value = *known;
}
template <class T>
void read_value(std::string_view text, std::optional<T>& value) {
    read_value(text, value ? *value : value.emplace());
}

/// For an item without a backslash, so that each string ends at the next quote.
void read_plain_item(std::string_view rest, Candidate& candidate) {
    const auto read_member = [&](std::string_view name, auto& member) {
        if (rest.size() < name.size() + 5 || rest.substr(2, name.size()) != name || rest[name.size() + 2] != '"') {
            member = {};
            return;
        }
        rest.remove_prefix(name.size() + 4);
        const std::size_t quote = rest.front() == '"' ? 1 : 0;
        const std::size_t end = quote == 1 ? rest.find('"', 1) : rest.find_first_of(",}");
        read_value(rest.substr(quote, end - quote), member);
        rest.remove_prefix(end + quote);
    };
    each_field(read_member, candidate);
}

} // namespace

void append_candidate(std::string& out, const Candidate& candidate) {
    char separator = '{';
    const auto append_member = [&](std::string_view name, const auto& member) {
        if (codec::is_left_out(member)) return;
        out.append(1, std::exchange(separator, ',')).append(1, '"').append(name).append("\":");
        append_value(out, member);
    };
    each_field(append_member, candidate);
    out += '}';
}

std::string batch_opening(std::string_view method, const Json& params) {
    std::string text = dump_json({{"jsonrpc", "2.0"}, {"method", method}, {"params", params}});
    text.resize(text.size() - std::string_view("}}").size());
    return text.append(items_opening);
}

std::optional<Batch> as_batch(std::string_view line) {
    if (!line.starts_with(R"({"jsonrpc":"2.0","method":)")) return std::nullopt;
    const std::size_t opening = line.find(items_opening);
    if (opening == std::string_view::npos) return std::nullopt;
    const std::size_t first = opening + items_opening.size();
    return Batch{.envelope = std::string(line.substr(0, opening)) + "}}",
                 .items = line.substr(first, line.rfind(']') - first)};
}

void each_candidate(std::string_view items, const std::function<void(const Candidate&)>& visit) {
    Candidate candidate;
    each_item(items, [&](std::string_view item) {
        if (item.contains('\\')) return visit(decode<Candidate>(parse_json(item)));
        read_plain_item(item, candidate);
        visit(candidate);
    });
}

void write_lines(const Json& head, std::string_view items, const Write& write) {
    std::string opening = dump_json(head);
    opening.back() = ',';
    each_item(items, [&](std::string_view item) {
        write(opening);
        write(item.substr(1));
        write("\n");
    });
}

void write_with_candidates(const Json& document, std::span<const std::string> lists, const Write& write) {
    const std::string text = dump_json(document);
    std::string_view rest = text;
    for (const std::string& list : lists) {
        const std::size_t end = rest.find(candidates_opening) + candidates_opening.size();
        write(rest.substr(0, end));
        write(list);
        rest.remove_prefix(end);
    }
    write(rest);
}

} // namespace awagc::proto
