#include "client/commands/commands.hpp"
#include "client/commands/conversation.hpp"
#include "proto/batch.hpp"

#include <fmt/format.h>
#include <unistd.h>

namespace awagc::client {
namespace {

/// As `awa gc` has it.
constexpr int gc_candidate_limit = 1000;

void write_out(std::string_view text) { out().write(text); }

/// A result whose candidates came ahead of it.
struct Answer {
    Json json;
    proto::Outcomes result;
    /// For each target, its candidates as JSON with commas between them.
    std::vector<std::string> candidates;
};

proto::Listing listing_for(const Invocation& call, Output output) {
    proto::Listing listing{.deletions = output == Output::stream};
    if (output == Output::json && call.name == "gc") listing.limit = gc_candidate_limit;
    if (output != Output::text) return listing;
    listing.bulk = call.detail == Detail::bulk_too;
    if (call.detail == Detail::summary)
        listing.list = call.name == "cleanup" ? proto::Level::stale : proto::Level::held;
    return listing;
}

Answer fetch(Link& link, std::string_view method, const Json& params, Output output) {
    Answer answer;
    answer.json = link.call(method, params, [&](std::string_view name, const Json& about, std::string_view items) {
        if (name == "progress") return hear_progress(name, about, items);
        const auto whose = decode<proto::About>(about);
        if (output == Output::stream) {
            Json head{{"event", name == "deleted" ? "deleted" : "candidate"}};
            head.update(encode(whose));
            proto::write_lines(head, items, write_out);
            return out().flush();
        }
        answer.candidates.resize(std::max<std::size_t>(answer.candidates.size(), whose.target + 1));
        std::string& list = answer.candidates[whose.target];
        list.append(list.empty() ? "" : ",").append(items);
    });
    answer.result = decode<proto::Outcomes>(answer.json);
    answer.candidates.resize(answer.result.all.targets.size());
    return answer;
}

void print_text(Terminal& to, const Invocation& call, const Answer& answer) {
    (call.name == "cleanup" ? show_cleanup : show_outcomes)(to, answer.result, answer.candidates, call.detail);
}

Exit print(const Invocation& call, Answer answer) {
    if (call.output() == Output::text) {
        print_text(out(), call, answer);
        if (call.ephemeral && total_of(answer.result).count > 0) out().line("--ephemeral holds nothing for undo.");
    } else if (call.output() == Output::stream) {
        Json summary{{"event", "summary"}};
        summary.update(answer.json);
        out().line(dump_json(std::move(summary)));
    } else {
        Json& targets = answer.json.at("targets");
        for (Json& target : targets) target["candidates"] = Json::array();
        const Json document = document_of(call, std::move(call.name == "gc" ? targets.at(0) : answer.json));
        proto::write_with_candidates(document, answer.candidates, write_out);
        out().line();
    }
    return conclude(answer.result.all);
}

Answer fetch_plan(const Invocation& call, Link& link, Output output) {
    return fetch(link, "plan", encode(proto::PlanParams{call.selection, listing_for(call, output), call.undoable}),
                 output);
}

Answer fetch_sweep(const Invocation& call, Link& link) {
    const proto::PlanParams what{call.selection, listing_for(call, call.output()), call.undoable};
    return fetch(link, "sweep", encode(proto::SweepParams{what, call.plan_id, !call.plan_id}), call.output());
}

/// If so, showing the tables again would say nothing new.
bool went_as_planned(const proto::PerTarget<proto::Outcome>& planned, const proto::PerTarget<proto::Outcome>& swept) {
    if (!planned.body || !swept.body || swept.exit_code != Exit::ok) return false;
    const proto::Summary& before = planned.body->summary;
    const proto::Summary& after = swept.body->summary;
    return after.deleted == before.planned_delete && after.blocked == 0 && after.skipped == before.skipped;
}

char ask_about(const Total& offered, const Invocation& call) {
    const std::string items = counted(offered.count, "item");
    if (offered.waiting == offered.count && !offered.below_min_free)
        return agree_to("Move " + items + " into the undo window?", "nothing was deleted", "yu");
    const bool can_hold = !call.ephemeral && !call.undoable && !offered.below_min_free;
    out().flush();
    if (can_hold) err().write("\nAnswer u to hold all of it in the undo window.");
    if (offered.below_min_free) err().write("\nThe disk is below min_free, so this cannot be held for undo.");
    return agree_to(fmt::format("Delete {} and free {}?", items,
                                byte_size(offered.freed + (offered.below_min_free ? offered.disk_bytes_waiting : 0))),
                    "nothing was deleted", can_hold ? "yu" : "y");
}

Exit sweep_after_asking(Invocation& call, Link& link) {
    Answer plan = fetch_plan(call, link, Output::text);
    const Total offered = total_of(plan.result);
    const bool is_text = call.output() == Output::text;
    if (Link::interrupted()) throw Failure(Exit::interrupted, "cancelled; nothing was deleted");
    if (is_text && offered.count == 0 && !offered.has_trash) return print(call, std::move(plan));
    if (offered.count > 0) {
        print_text(is_text ? out() : err(), call, plan);
        if (call.ephemeral) (is_text ? out() : err()).line("--ephemeral holds nothing for undo.");
        conclude(plan.result.all);
        call.undoable = ask_about(offered, call) == 'u' || call.undoable;
        if (is_text) out().line();
    }
    call.plan_id = plan.result.plan_id;
    if (call.selection.scan) call.selection = {}; // the plan's targets, without a second search
    Answer sweep = fetch_sweep(call, link);
    if (!is_text || call.name == "cleanup" || offered.count == 0 ||
        !std::ranges::equal(plan.result.all.targets, sweep.result.all.targets, went_as_planned)) {
        return print(call, std::move(sweep));
    }
    show_after_plan(plan.result, sweep.result);
    return conclude(sweep.result.all);
}

Answer fetch_add(const Invocation& call, Link& link, Flag dry_run) {
    const proto::AddParams params{call.selection, listing_for(call, call.output()), call.follow, dry_run};
    return fetch(link, "add", encode(params), call.output());
}

bool schedule_would_delete(const proto::PerTarget<proto::Outcome>& target) {
    return target.body && target.body->enrolled && target.body->enrolled->schedule == Schedule::automatic &&
           target.body->summary.planned_delete > 0;
}

/// These two commands are for one project: the last that is named, as with the commands that they replace.
void narrow(Invocation& call, const char* type) {
    call.selection.type = type;
    if (call.selection.root.size() > 1) call.selection.root = {std::string(call.selection.root.back())};
}

} // namespace

Exit plan(Invocation& call) {
    Link link = connect_to_select(call);
    return print(call, fetch_plan(call, link, call.output()));
}

Exit sweep(Invocation& call) {
    if (call.dry_run && call.plan_id) throw Failure(Exit::usage, "--dry-run and --plan exclude one another");
    if (call.dry_run) return plan(call);
    if (call.plan_id) require_lasting_daemon(call);
    // A plan's id brings its own targets, unless others are named.
    const bool selects = !call.plan_id || call.selection.is_explicit() || !call.selection.flags.given().empty();
    Link link = selects ? connect_to_select(call) : connect(call);
    return call.yes || call.plan_id ? print(call, fetch_sweep(call, link)) : sweep_after_asking(call, link);
}

Exit add(Invocation& call) {
    require_lasting_daemon(call);
    if (call.follow) call.selection.scan = true;
    Link link = connect_to_select(call);
    if (!call.yes && call.output() == Output::text && ::isatty(STDIN_FILENO) == 1) {
        Answer preview = fetch_add(call, link, true);
        if (std::ranges::any_of(preview.result.all.targets, schedule_would_delete)) {
            preview.result.added.reset();
            print_text(out(), call, preview);
            agree_to(fmt::format("The schedule would remove {} in its first run. Enrol?",
                                 counted(total_of(preview.result).count, "item")),
                     "nothing was enrolled");
            const Answer added = fetch_add(call, link, false);
            show_enrolled(out(), added.result);
            return conclude(added.result.all);
        }
    }
    return print(call, fetch_add(call, link, false));
}

Exit sweep_store(Invocation& call) {
    narrow(call, "awa");
    call.selection.compatible = true;
    call.yes = true;
    return sweep(call);
}

Exit cleanup_scan(Invocation& call) {
    narrow(call, "agents");
    call.selection.flags.all = true;
    return plan(call);
}

Exit cleanup_purge(Invocation& call) {
    narrow(call, "agents");
    return sweep(call);
}

Exit cleanup_status(Invocation& call) {
    narrow(call, "agents");
    Link link = connect_to_select(call);
    return conclude(
        present<proto::Policy>(call, link.call("policy", encode(call.selection)), show_cleanup_settings).all);
}

} // namespace awagc::client
