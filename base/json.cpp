#include "base/json.hpp"

#include "base/failure.hpp"
#include "base/text.hpp"

namespace awagc {
namespace {

bool needs_no_escape(std::string_view bytes) {
    unsigned char odd = 0; // no early exit, so that the loop is vectorised
    for (const char byte : bytes) {
        const auto value = static_cast<unsigned char>(byte);
        odd |= static_cast<unsigned char>(value < ' ' || value > '~' || value == '"' || value == '\\');
    }
    return odd == 0;
}

/// Runs before parsing, since copying or decoding a value recurses.
void refuse_deep_nesting(std::string_view text) {
    int depth = 0;
    bool in_string = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char next = text[at];
        if (next == '\\') ++at;
        if (next == '"') in_string = !in_string;
        if (in_string) continue;
        if (next == ']' || next == '}') --depth;
        if ((next == '[' || next == '{') && ++depth > json_depth_limit) {
            throw Failure(Exit::usage, "JSON is nested deeper than " + std::to_string(json_depth_limit) + " levels");
        }
    }
}

void decode_strings(Json& value) {
    if (auto* text = value.get_ptr<std::string*>(); text != nullptr && !needs_no_escape(*text))
        *text = from_wire(*text);
    if (!value.is_structured()) return;
    for (Json& member : value) decode_strings(member);
}

void encode_strings(Json& value) {
    if (auto* text = value.get_ptr<std::string*>(); text != nullptr && !needs_no_escape(*text)) *text = to_wire(*text);
    if (!value.is_structured()) return;
    for (Json& member : value) encode_strings(member);
}

} // namespace

Json parse_json(std::string_view text) {
    refuse_deep_nesting(text);
    try {
        Json value = Json::parse(text);
        decode_strings(value);
        return value;
    } catch (const Json::exception& error) {
        throw Failure(Exit::usage, error.what());
    }
}

std::string dump_json(Json value) {
    encode_strings(value);
    return value.dump(-1, ' ', true, Json::error_handler_t::replace);
}

void append_json_string(std::string& out, std::string_view bytes) {
    if (needs_no_escape(bytes)) {
        out.append(1, '"').append(bytes).append(1, '"');
    } else {
        out += dump_json(bytes);
    }
}

} // namespace awagc
