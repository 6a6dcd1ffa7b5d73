#include "daemon/service/visit.hpp"

#include "daemon/targets/agents/target.hpp"
#include "daemon/targets/awa/target.hpp"
#include "daemon/targets/rules/target.hpp"
#include "proto/json.hpp"
#include "proto/paths.hpp"
#include "proto/text.hpp"

#include <spdlog/spdlog.h>

namespace awagc::service {
namespace {

/// Every enrolled project that may have CleverAgents plans.
std::vector<agents::Layout> enrolled_layouts(const Roster& roster) {
    std::vector<agents::Layout> layouts;
    for (const Enrolment& enrolment : roster.enrolments()) {
        const auto& [type, root, name] = enrolment.address;
        const Environment environment = enrolment.options.environment.value_or(Environment());
        if (type == Type::agents || (type == Type::awa && os::peek(join(root, agents::data_folder_name)))) {
            layouts.emplace_back(root, environment);
        }
    }
    return layouts;
}

/// Whoever now works with a longer retention does not expect the schedule to go on with the shorter one.
void lengthen_record(Context& context, const Chosen& chosen, const gc::Target& target) {
    const bool can = chosen.address.type == Type::agents && context.state.storage() == Storage::stored;
    auto enrolment = can ? context.roster.enrolment(chosen.address.key()) : std::nullopt;
    if (!enrolment || !chosen.options.environment) return;
    if (!enrolment->lengthen(*chosen.options.environment, target.settings())) return;
    spdlog::info("{}: recording a longer retention", inert(chosen.address.title()));
    context.roster.enrol({{*enrolment, context.roster.standing(chosen.address.key())}});
}

} // namespace

std::unique_ptr<gc::Target> open_target(Context& context, const Config& config, const Chosen& chosen) {
    const auto& [address, options] = chosen;
    switch (address.type) {
    case Type::awa: return awa::make_target(address.root, options, context.memory);
    case Type::agents:
        return agents::make_target(address.root, options, config.agents,
                                   [&roster = context.roster] { return enrolled_layouts(roster); });
    case Type::rule: break;
    }
    return rules::make_target(config.rule(address.name), options,
                              {context.at.state, context.at.config, context.at.socket});
}

Exit job_exit(const std::exception& problem) {
    const auto* halted = dynamic_cast<const os::Halted*>(&problem);
    return halted != nullptr && halted->cause() == os::Cause::cancelled ? Exit::interrupted : exit_of(problem);
}

Json visit_each(Context& context, const Config& config, const std::vector<Chosen>& targets, const os::Halt& halt,
                const Act& act) {
    Json results = Json::array();
    Exit exit = Exit::ok;
    for (const Chosen& chosen : targets) {
        Json result = chosen.address.json();
        try {
            const Turns::Turn turn(context.turns, chosen.address.key(), halt);
            const auto target = open_target(context, config, chosen);
            lengthen_record(context, chosen, *target);
            result.update(act(results.size(), chosen, *target));
            result.emplace("exit_code", Exit::ok);
        } catch (const std::exception& problem) {
            if (targets.size() == 1) throw;
            result["error"] = problem.what();
            result["exit_code"] = job_exit(problem);
        }
        exit = worse(exit, result.at("exit_code").get<Exit>());
        results.push_back(std::move(result));
    }
    return {{"targets", std::move(results)}, {"exit_code", exit}};
}

} // namespace awagc::service
