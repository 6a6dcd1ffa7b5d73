#include "daemon/service/methods/methods.hpp"
#include "daemon/service/wire.hpp"

namespace awagc::service {

proto::Policy policy(const proto::Selection& params, const Request& request, const Selector& selector,
                     const TargetMonitor& monitor) {
    const Selected selected = selector.select(params, request);
    const auto describe = [&](std::size_t, const OpenTarget& open, proto::PerTarget<proto::TargetPolicy>& result) {
        const Schedule in_force = open.enrolment ? monitor.schedule_given(open.target.schedule()) : Schedule::manual;
        auto settings = open.target.settings();
        for (gc::Setting& setting : settings) {
            if (setting.role != gc::Setting::Role::schedule || setting.value == token(in_force)) continue;
            setting.value = token(in_force);
            setting.source = open.enrolment ? selected.config->schedule.source : gc::Source{.where = "not enrolled"};
        }
        result.body = {to_wire(settings), in_force};
    };
    return {selected.for_each_target<proto::TargetPolicy>(TargetOpener::Order::in_turn, describe),
            to_wire(selected.config->settings())};
}

} // namespace awagc::service
