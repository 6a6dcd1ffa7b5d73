#include "client/collect.hpp"

#include "client/show.hpp"
#include "proto/rpc.hpp"

#include <fmt/core.h>

namespace awagc::client {
namespace {

/// As awa has it.
constexpr int gc_candidate_limit = 1000;

struct Answer {
    Json result;
    /// The candidates of each target, by its position.
    std::map<std::size_t, Batches> candidates;
};

void print_batch(std::string_view method, const Json& params, std::string_view items) {
    Json head{{"event", method == "deleted" ? "deleted" : "candidate"}};
    head.update(params);
    head.erase("id");
    std::string opening = dump_json(head);
    opening.back() = ',';
    rpc::each_item(items, [&](std::string_view item) {
        out().write(opening);
        out().line(item.substr(1));
    });
    out().flush();
}

Answer fetch(const Invocation& invocation, Output output, std::string_view method, Json params, Link& link) {
    if (output == Output::text && invocation.detail == Detail::summary)
        params["list"] = invocation.command == "cleanup" ? "stale" : "held";
    if (output == Output::json && invocation.command == "gc") params["limit"] = gc_candidate_limit;
    if (method == "sweep" && output != Output::stream) params["deletions"] = false;
    Answer answer;
    answer.result = link.call(method, params, [&](std::string_view name, const Json& about, std::string_view items) {
        if (name == "progress") return show_progress(about.value("phase", ""), about.at("done"), about.at("total"));
        if (output == Output::stream) return print_batch(name, about, items);
        answer.candidates[about.at("target")].emplace_back(items);
    });
    return answer;
}

void print_target_json(const Json& target, const Batches& batches) {
    std::string members = dump_json(target);
    members.pop_back();
    out().write(members + R"(,"candidates":[)");
    for (const std::string& batch : batches) {
        if (&batch != &batches.front()) out().write(",");
        out().write(batch);
    }
    out().write("]}");
}

void print_json(const Invocation& invocation, Answer& answer) {
    out().write(json_opening(invocation));
    const Json targets = std::move(answer.result.at("targets"));
    if (invocation.command == "gc") {
        print_target_json(targets.at(0), answer.candidates[0]);
    } else {
        out().write(R"({"targets":[)");
        for (std::size_t position = 0; position < targets.size(); ++position) {
            if (position > 0) out().write(",");
            print_target_json(targets[position], answer.candidates[position]);
        }
        answer.result.erase("targets");
        out().write("]," + dump_json(answer.result).substr(1));
    }
    out().line("}");
    answer.result["targets"] = targets;
}

void print_text(Terminal& to, const Invocation& invocation, Answer& answer) {
    bool first = true;
    for (std::size_t position = 0; const Json& target : answer.result.at("targets")) {
        const Batches& batches = answer.candidates[position++];
        if (target.contains("error")) continue;
        if (!std::exchange(first, false)) to.line();
        (invocation.command == "cleanup" ? show_cleanup : show_target)(to, target, batches, invocation.detail);
    }
    if (invocation.method == "add") show_enrolled(answer.result);
}

Exit print(const Invocation& invocation, Answer answer) {
    if (invocation.output == Output::text) print_text(out(), invocation, answer);
    if (invocation.output == Output::json) print_json(invocation, answer);
    if (invocation.output == Output::stream) out().line(R"({"event":"summary",)" + dump_json(answer.result).substr(1));
    return report_errors(answer.result);
}

/// What the plan offers over all its targets.
struct Offered {
    explicit Offered(const Json& plan) {
        for (const Json& target : plan.at("targets")) {
            if (target.contains("error") || target.at("summary").at("blocked") != 0) continue;
            count += target.at("summary").at("planned_delete").get<std::uint64_t>();
            disk_bytes += target.at("summary").at("disk_bytes_planned").get<std::uint64_t>();
            has_trash |= target.at("has_trash").get<bool>();
        }
    }

    std::uint64_t count = 0;
    std::uint64_t disk_bytes = 0;
    bool has_trash = false;
};

/// If so, showing the tables again would say nothing new.
bool went_as_planned(const Json& plan, const Json& sweep) {
    return std::ranges::equal(plan.at("targets").get_ref<const Json::array_t&>(),
                              sweep.at("targets").get_ref<const Json::array_t&>(),
                              [](const Json& planned, const Json& swept) {
                                  if (planned.contains("error") || swept.at("exit_code") != 0) return false;
                                  const Json& summary = swept.at("summary");
                                  return summary.at("deleted") == planned.at("summary").at("planned_delete") &&
                                         summary.at("blocked") == 0 &&
                                         summary.at("skipped") == planned.at("summary").at("skipped") &&
                                         swept.at("warnings") == planned.at("warnings");
                              });
}

Exit sweep_after_asking(const Invocation& invocation, Json params, Link& link) {
    Answer plan = fetch(invocation, Output::text, "plan", params, link);
    const Offered offered(plan.result);
    const bool is_text = invocation.output == Output::text;
    if (Link::interrupted()) throw Failure(Exit::interrupted, "cancelled; nothing was deleted");
    if (is_text && offered.count == 0 && !offered.has_trash) return print(invocation, std::move(plan));
    if (offered.count > 0) {
        print_text(is_text ? out() : err(), invocation, plan);
        report_errors(plan.result);
        const auto agreed =
            ask(fmt::format("\nDelete {} and free {}?", counted(offered.count, "item"), byte_size(offered.disk_bytes)));
        if (!agreed)
            throw Failure(Exit::usage, "there was no answer, so nothing was deleted; pass --yes to sweep unasked");
        if (!*agreed) throw Failure(Exit::failed, "nothing was deleted");
        if (is_text) out().line();
    }
    params["plan_id"] = plan.result.at("plan_id");
    Answer sweep = fetch(invocation, invocation.output, "sweep", params, link);
    if (!is_text || invocation.command == "cleanup" || offered.count == 0 ||
        !went_as_planned(plan.result, sweep.result)) {
        return print(invocation, std::move(sweep));
    }
    for (const Json& target : sweep.result.at("targets")) out().line(title_of(target) + ": " + verdict_on(target));
    return report_errors(sweep.result);
}

} // namespace

Exit collect(const Invocation& invocation, const Json& params, Link& link) {
    if (invocation.method == "sweep" && !invocation.yes) return sweep_after_asking(invocation, params, link);
    Json request = params;
    if (invocation.method == "sweep") request["yes"] = true;
    return print(invocation, fetch(invocation, invocation.output, invocation.method, request, link));
}

std::string json_opening(const Invocation& invocation) {
    return R"({"schema_version":1,"command":)" + dump_json(invocation.command) + R"(,"data":)";
}

Exit report_errors(const Json& result) {
    out().flush();
    for (const Json& target : result.contains("targets") ? result.at("targets") : Json::array()) {
        if (target.contains("error")) complain(title_of(target) + ": " + target.at("error").get<std::string>());
    }
    return Link::interrupted() ? Exit::interrupted : result.value("exit_code", Exit::ok);
}

} // namespace awagc::client
