#include "daemon/service/report.hpp"

#include "proto/json.hpp"

#include <fmt/compile.h>

namespace awagc::service {
namespace {

/// When a disk fails, a million errors say no more than a thousand.
constexpr std::size_t failure_list_limit = 1000;

Json stop_json(os::Cause cause) {
    switch (cause) {
    case os::Cause::cancelled: return "cancelled";
    case os::Cause::shutdown: return "shutdown";
    case os::Cause::yielded: return "yielded";
    case os::Cause::none: break;
    }
    return nullptr;
}

Json failures_json(const std::vector<gc::Fault>& failures) {
    Json list = Json::array();
    for (const auto& [kind, label, error] : failures) {
        if (list.size() == failure_list_limit) break;
        Json failure{{"kind", token(kind)}, {"id", label.id}, {"path", label.path}, {"error", error}};
        if (label.id.empty()) failure.erase("id");
        list.push_back(std::move(failure));
    }
    return list;
}

Json reasons_json(const Tally& tally) {
    Json list = Json::array();
    for (const auto& [key, row] : tally.rows) {
        list.push_back({{"kind", token(key.first)},
                        {"action", token(action_of(key.second))},
                        {"reason", token(key.second)},
                        {"count", row.listed.count},
                        {"disk_bytes", row.listed.disk_bytes},
                        {"deleted", row.deleted.count},
                        {"disk_bytes_deleted", row.deleted.disk_bytes}});
    }
    return list;
}

} // namespace

void Count::add(const Count& more) {
    count += more.count;
    bytes += more.bytes;
    disk_bytes += more.disk_bytes;
}

Tally::Tally(const gc::Outcome& outcome) {
    const gc::Plan& plan = *outcome.plan;
    for (const gc::Candidate& candidate : plan.candidates()) {
        rows[{candidate.kind, candidate.reason}].listed.add(candidate);
    }
    for (const gc::Index index : outcome.deleted) rows[{plan[index].kind, plan[index].reason}].deleted.add(plan[index]);
    for (const auto& [key, row] : rows) {
        by_action[action_of(key.second)].add(row.listed);
        deleted.add(row.deleted);
    }
}

Count Tally::of(Action action) const {
    const auto found = by_action.find(action);
    return found == by_action.end() ? Count() : found->second;
}

Json outcome_json(const Tallied& outcome, Mode mode) {
    const Tally& tally = outcome.tally;
    const Count planned = tally.of(Action::remove);
    Json result{{"dry_run", mode == Mode::dry_run}, {"lock_suppressed", outcome.lock_suppressed}};
    result["summary"] = {{"planned_delete", planned.count},
                         {"deleted", tally.deleted.count},
                         {"failed", outcome.failures.size()},
                         {"retained", tally.of(Action::retain).count},
                         {"blocked", tally.of(Action::blocked).count},
                         {"skipped", tally.of(Action::skipped).count},
                         {"bytes_planned", planned.bytes},
                         {"bytes_deleted", tally.deleted.bytes},
                         {"disk_bytes_planned", planned.disk_bytes},
                         {"disk_bytes_deleted", tally.deleted.disk_bytes}};
    if (mode == Mode::sweep) {
        const double held = static_cast<double>(outcome.lease_held / std::chrono::microseconds(1)) / 1000;
        result["summary"]["lease_held_ms"] = held;
        result["lease_held_ms"] = held;
        result["yielded"] = outcome.stopped == os::Cause::yielded;
        result["stopped"] = stop_json(outcome.stopped);
        result["remaining"] = outcome.remaining;
    }
    if (const auto& footprint = outcome.plan->footprint) {
        result["store_footprint"] = {
            {"blob_count", footprint->blob_count}, {"blob_bytes", footprint->blob_bytes}, {"complete", true}};
    }
    result["reasons"] = reasons_json(tally);
    result["failures"] = failures_json(outcome.failures);
    result["warnings"] = outcome.plan->warnings;
    result["exit_code"] = outcome.exit();
    return result;
}

Json settings_json(const std::vector<gc::Setting>& settings) {
    Json list = Json::array();
    for (const gc::Setting& setting : settings) {
        list.push_back({{"name", setting.name}, {"value", setting.value}, {"source", setting.source}});
    }
    return list;
}

void append_candidate(std::string& out, const gc::Plan& plan, gc::Index index, gc::Label& scratch) {
    const gc::Candidate& candidate = plan[index];
    const gc::Label& label = plan.label(index, scratch);
    const ReasonInfo& reason = about(candidate.reason);
    out.append(R"({"kind":")").append(token(candidate.kind));
    out.append(R"(","action":")").append(token(action_of(candidate.reason)));
    out.append(R"(","reason":")").append(reason.token).append(1, '"');
    if (!label.id.empty()) append_json_string(out.append(R"(,"id":)"), label.id);
    append_json_string(out.append(R"(,"path":)"), label.path);
    append_json_string(out.append(R"(,"message":)"), label.message.empty() ? reason.explanation : label.message);
    if (label.time) append_json_string(out.append(R"(,"time":)"), format_rfc3339(*label.time));
    fmt::format_to(std::back_inserter(out), FMT_COMPILE(R"(,"bytes":{},"disk_bytes":{}}})"), candidate.bytes,
                   candidate.disk_bytes);
}

Json candidate_json(const gc::Plan& plan, gc::Index index) {
    std::string text;
    gc::Label scratch;
    append_candidate(text, plan, index, scratch);
    return parse_json(text);
}

} // namespace awagc::service
