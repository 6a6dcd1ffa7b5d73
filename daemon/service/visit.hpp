#pragma once

#include "daemon/gc/target.hpp"
#include "daemon/service/context.hpp"

namespace awagc::service {

/// The one list of the kinds of target. The caller holds the target's turn.
std::unique_ptr<gc::Target> open_target(Context& context, const Config& config, const Chosen& chosen);

/// `act` gets the target's position and gives what is to be said of it.
using Act = std::function<Json(std::size_t, const Chosen&, gc::Target&)>;

/// Opens each target in its turn, and returns `{targets, exit_code}`. One that fails is listed with its `error`
/// and does not keep the others from running; if it is the only one, its failure is thrown.
Json visit_each(Context& context, const Config& config, const std::vector<Chosen>& targets, const os::Halt& halt,
                const Act& act);

/// The exit code of a job that ended with this exception.
Exit job_exit(const std::exception& problem);

} // namespace awagc::service
