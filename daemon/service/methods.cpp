#include "daemon/service/methods.hpp"

#include <algorithm>
#include <array>

namespace awagc::service {

Method method_named(std::string_view name) {
    using Row = std::pair<std::string_view, Method>;
    static constexpr auto methods = std::to_array<Row>({{"plan", plan},
                                                        {"sweep", sweep},
                                                        {"add", add},
                                                        {"remove", remove},
                                                        {"policy", policy},
                                                        {"why", why},
                                                        {"usage", usage},
                                                        {"status", status},
                                                        {"history", history}});
    const auto* found = std::ranges::find(methods, name, &Row::first);
    return found == methods.end() ? nullptr : found->second;
}

} // namespace awagc::service
