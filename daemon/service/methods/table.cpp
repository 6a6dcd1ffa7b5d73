#include "daemon/service/methods/table.hpp"

#include "base/codec.hpp"
#include "daemon/os/platform.hpp"
#include "daemon/service/methods/methods.hpp"
#include "daemon/service/service.hpp"

#include <fmt/format.h>

namespace awagc::service {
namespace {

template <class Result, class Params, class... Needs>
Json call(Result (*method)(const Params&, const Request&, Needs&...), Service& service, const Json& params,
          const Request& request) {
    return encode(method(decode<Params>(params, Strictness::strict), request,
                         std::get<std::remove_const_t<Needs>&>(service.parts())...));
}

template <auto method>
Json bound(Service& service, const Json& params, const Request& request) {
    return call(method, service, params, request);
}

} // namespace

std::string Request::caller() const { return fmt::format("{} (pid {})", os::process_name(caller_pid), caller_pid); }

Method method_named(std::string_view name) {
    using Row = std::pair<std::string_view, Method>;
    static constexpr auto methods = std::to_array<Row>({
        {"plan", bound<plan>},
        {"sweep", bound<sweep>},
        {"undo", bound<undo>},
        {"empty", bound<empty>},
        {"pin", bound<pin>},
        {"unpin", bound<unpin>},
        {"add", bound<add>},
        {"remove", bound<remove>},
        {"policy", bound<policy>},
        {"why", bound<why>},
        {"usage", bound<usage>},
        {"scan", bound<scan>},
        {"status", bound<status>},
        {"history", bound<history>},
    });
    const auto* found = std::ranges::find(methods, name, &Row::first);
    return found == methods.end() ? nullptr : found->second;
}

std::optional<Json> answer_from_memory(Service& service, std::string_view method, const Json& params) {
    if (method == "start") return encode(service.overview.started());
    if (method == "status" && params.empty() && service.config.is_current() && service.waiting.is_read())
        return encode(service.overview.of_enrolled());
    return std::nullopt;
}

} // namespace awagc::service
