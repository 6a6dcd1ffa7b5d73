#include "proto/rpc.hpp"

#include "proto/json.hpp"

namespace awagc::rpc {
namespace {

// Neither can occur inside a JSON string, where a quote is escaped.
constexpr std::string_view items_opening = R"(,"items":[)";
constexpr std::string_view item_boundary = R"(},{"kind":")";

std::string line(std::string_view members) { return R"({"jsonrpc":"2.0",)" + std::string(members) + "}\n"; }

std::string call(std::string_view method, const Json& params) {
    return R"("method":)" + dump_json(method) + R"(,"params":)" + dump_json(params);
}

std::string identity(const Json& id) { return R"("id":)" + dump_json(id) + ","; }

} // namespace

std::string request(const Json& id, std::string_view method, const Json& params) {
    return line(identity(id) + call(method, params));
}

std::string notification(std::string_view method, const Json& params) { return line(call(method, params)); }

std::string response(const Json& id, const Json& result) {
    return line(identity(id) + R"("result":)" + dump_json(result));
}

std::string error(const Json& id, Code code, std::string_view message, int exit_code) {
    const Json body{{"code", static_cast<int>(code)}, {"message", message}, {"data", {{"exit_code", exit_code}}}};
    return line(identity(id) + R"("error":)" + dump_json(body));
}

std::string batch_opening(std::string_view method, const Json& params) {
    std::string text = notification(method, params);
    text.resize(text.size() - std::string_view("}}\n").size());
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

void each_item(std::string_view items, const std::function<void(std::string_view)>& visit) {
    for (std::size_t end = 0; (end = items.find(item_boundary)) != std::string_view::npos;) {
        visit(items.substr(0, end + 1));
        items.remove_prefix(end + 2);
    }
    if (!items.empty()) visit(items);
}

} // namespace awagc::rpc
