#include "daemon/os/deadline.hpp"
#include "daemon/service/methods/methods.hpp"
#include "daemon/service/wire.hpp"

namespace awagc::service {
namespace {

proto::PastSweep shown(const SweepRecord& sweep, const TargetTypes& types, const WaitingTable& waiting) {
    proto::PastSweep past{.id = sweep.id,
                          .ref = types.ref(sweep.target),
                          .time = sweep.time,
                          .by = sweep.by,
                          .outcome = to_wire(sweep.account),
                          .exit_code = sweep.account.exit_code,
                          .records_omitted = sweep.records_omitted};
    if (sweep.freed_early) past.freed_early = {sweep.freed_early->time, sweep.freed_early->by};
    auto held = waiting.of(sweep.target);
    std::erase_if(held, [&](const HeldBatch& batch) { return batch.header.sweep_id != sweep.id; });
    past.undoable = !held.empty();
    if (past.undoable) past.outcome.waits_until = waiting.sum(held).waits_until;
    auto& settings = past.outcome.settings.emplace();
    for (const auto& [name, value, source] : sweep.settings) settings.push_back({name, value, source});
    for (const auto& [kind, id, path, description, time, reason] : sweep.records) {
        past.records.push_back({kind, id, path, description, time, reason});
    }
    return past;
}

} // namespace

proto::History history(const proto::HistoryParams& params, const Request& /*request*/, const TargetTypes& types,
                       StateDatabase& database, WaitingTable& waiting) {
    waiting.read_unread();
    std::vector<std::string> subjects = params.rule;
    subjects.append_range(params.tool);
    for (const std::string& root : params.root) {
        if (!root.starts_with('/')) throw Failure(Exit::usage, root + " must be an absolute path");
        subjects.push_back(os::real_path_if_answering(root));
    }
    proto::History result;
    database.each_sweep(subjects, [&](const SweepRecord& sweep) {
        if (std::ssize(result.sweeps) < params.limit) result.sweeps.push_back(shown(sweep, types, waiting));
        return std::ssize(result.sweeps) < params.limit;
    });
    return result;
}

} // namespace awagc::service
