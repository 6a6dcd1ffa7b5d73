#include "daemon/service/journal.hpp"

#include "daemon/service/report.hpp"
#include "proto/json.hpp"
#include "proto/text.hpp"

#include <spdlog/spdlog.h>

namespace awagc::service {
namespace {

/// How many items one sweep may put in the history or the log; its counts cover them all.
constexpr std::size_t record_limit = 1000;
constexpr std::size_t detail_limit = 100;

/// Whether the outcome says how the target stands: a plan with other flags does not.
bool is_usual(const Context& context, const Chosen& chosen) {
    const auto enrolment = context.roster.enrolment(chosen.address.key());
    if (chosen.address.type == Type::agents && !chosen.options.environment) return false;
    return chosen.flags() == (enrolment ? enrolment->flags() : Json::object());
}

Json history_entry(const Chosen& chosen, const gc::Target& target, const Tallied& outcome, const Sweeper& sweeper) {
    Json entry = chosen.address.json();
    entry["time"] = time_json(wall_clock());
    entry["by"] = sweeper.name;
    entry["settings"] = settings_json(target.settings());
    entry.update(outcome_json(outcome, Mode::sweep));
    Json& failures = entry["failures"];
    if (failures.size() > detail_limit) failures.erase(failures.begin() + detail_limit, failures.end());

    Json records = Json::array();
    std::size_t omitted = 0;
    for (const gc::Index index : outcome.deleted) {
        const Kind kind = (*outcome.plan)[index].kind;
        if (kind == Kind::blob) continue;
        if (records.size() == record_limit) {
            ++omitted;
            continue;
        }
        const gc::Label label = outcome.plan->label(index);
        records.push_back({{"kind", token(kind)}, label.id.empty() ? Json{"path", label.path} : Json{"id", label.id}});
    }
    entry["records"] = std::move(records);
    entry["records_omitted"] = omitted;
    return entry;
}

void log_sweep(const Address& address, const Tallied& outcome, const Json& entry) {
    spdlog::info("{}: swept by {}: {}", inert(address.title()), inert(entry.at("by").get<std::string>()),
                 dump_json(entry.at("summary")));
    for (const Json& failure : entry.at("failures")) spdlog::error("{}", inert(failure.at("error").get<std::string>()));
    const gc::Plan& plan = *outcome.plan;
    std::size_t logged = 0;
    for (gc::Index index = 0; index < plan.candidates().size() && logged < detail_limit; ++index) {
        if (about(plan[index].reason).verdict != Verdict::held) continue;
        spdlog::info("skipped {}: {}", inert(plan.label(index).path), token(plan[index].reason));
        ++logged;
    }
}

} // namespace

Standing updated(Standing standing, const Tallied& outcome, gc::Trigger trigger) {
    const Tally& tally = outcome.tally;
    const gc::Plan& plan = *outcome.plan;
    standing.planned = wall_clock();
    standing.reclaimable_count = tally.of(Action::remove).count - tally.deleted.count;
    standing.reclaimable_disk_bytes = tally.of(Action::remove).disk_bytes - tally.deleted.disk_bytes;
    if (trigger == gc::Trigger::request && standing.blocked && standing.blocked->schedule_only) return standing;

    if (tally.of(Action::blocked).count > 0) {
        const gc::Index first = plan.select(Action::blocked).front();
        const ReasonInfo& reason = about(plan[first].reason);
        const gc::Label label = plan.label(first);
        standing.block(
            {.since = wall_clock(),
             .reason = std::string(reason.token),
             .message = label.path + ": " + (label.message.empty() ? std::string(reason.explanation) : label.message),
             .schedule_only = trigger == gc::Trigger::schedule && (plan.busy() || plan[first].kind == Kind::policy)});
    } else if (!outcome.failures.empty()) {
        standing.block({.since = wall_clock(),
                        .message = outcome.failures.front().error,
                        .schedule_only = trigger == gc::Trigger::schedule});
    } else {
        standing.blocked.reset();
    }
    return standing;
}

void note_plan(Context& context, const Chosen& chosen, const Tallied& outcome, gc::Trigger trigger) {
    if (!is_usual(context, chosen)) return;
    const std::string key = chosen.address.key();
    context.roster.set_standing(key, updated(context.roster.standing(key), outcome, trigger));
    context.announce("planned", {{"target", context.describe(chosen.address)}});
}

std::string note_sweep(Context& context, const Chosen& chosen, const gc::Target& target, const Tallied& outcome,
                       const Sweeper& sweeper) {
    const std::string key = chosen.address.key();
    const Json entry = history_entry(chosen, target, outcome, sweeper);
    log_sweep(chosen.address, outcome, entry);

    Standing standing = context.roster.standing(key);
    const bool succeeded =
        outcome.failures.empty() && outcome.stopped == os::Cause::none && entry.at("summary").at("blocked") == 0;
    if (succeeded) standing.swept = wall_clock();
    if (succeeded && standing.blocked && standing.blocked->reason.starts_with("lock-")) standing.blocked.reset();
    if (is_usual(context, chosen)) {
        standing = updated(std::move(standing), outcome, sweeper.trigger);
    } else if (!outcome.deleted.empty()) {
        standing = {.swept = standing.swept, .visited = standing.visited, .blocked = standing.blocked};
    }
    context.roster.set_standing(key, std::move(standing));

    std::string warning;
    try {
        if (context.state.storage() == Storage::stored) {
            context.state.record(chosen.address, entry);
            context.roster.save(key);
        }
    } catch (const Failure& failure) {
        warning = std::string("this sweep is not in the history: ") + failure.what();
        spdlog::warn("{}", inert(warning));
    }
    context.announce("swept", {{"target", context.describe(chosen.address)},
                               {"by", sweeper.name},
                               {"summary", entry.at("summary")},
                               {"reasons", entry.at("reasons")}});
    return warning;
}

void note_obstacle(Context& context, const Address& address, Standing::Obstacle obstacle) {
    Standing standing = context.roster.standing(address.key());
    if (!standing.blocked || standing.blocked->message != obstacle.message) {
        spdlog::warn("{}: {}", inert(address.title()), inert(obstacle.message));
    }
    standing.block(std::move(obstacle));
    context.roster.set_standing(address.key(), std::move(standing));
    context.announce("blocked", {{"target", context.describe(address)}});
}

} // namespace awagc::service
