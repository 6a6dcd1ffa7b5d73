#pragma once

#include "daemon/service/enroller.hpp"
#include "daemon/service/follower.hpp"
#include "daemon/service/methods/selector.hpp"
#include "daemon/service/outcome_recorder.hpp"
#include "daemon/service/overview.hpp"
#include "daemon/service/pending_plans.hpp"
#include "daemon/service/request.hpp"
#include "daemon/service/schedule/reclaimer.hpp"
#include "proto/undo.hpp"

/// The protocol's methods, but for those about the connection itself. Each takes its parameters, the request, and
/// then the parts of the `Service` that it needs; it returns its result or throws.
namespace awagc::service {

proto::Outcomes plan(const proto::PlanParams& params, const Request& request, const Selector& selector,
                     const OutcomeRecorder& recorder, PendingPlans& plans);
proto::Outcomes sweep(const proto::SweepParams& params, const Request& request, const Selector& selector,
                      const OutcomeRecorder& recorder, PendingPlans& plans);

proto::Undone undo(const proto::UndoParams& params, const Request& request, const Selector& selector,
                   WaitingTable& waiting, const TargetMonitor& monitor);
proto::Undone empty(const proto::EmptyParams& params, const Request& request, const Selector& selector,
                    WaitingTable& waiting, Reclaimer& reclaimer);
proto::Pins pin(const proto::ItemParams& params, const Request& request, const Selector& selector,
                WaitingTable& waiting, const OutcomeRecorder& recorder, TargetMonitor& monitor);
proto::Pins unpin(const proto::ItemParams& params, const Request& request, const Selector& selector,
                  WaitingTable& waiting, const OutcomeRecorder& recorder, TargetMonitor& monitor);

proto::Outcomes add(const proto::AddParams& params, const Request& request, const Selector& selector,
                    Enroller& enroller, Follower& follower, const Locations& at);
proto::Withdrawn remove(const proto::Selection& params, const Request& request, const TargetFinder& finder,
                        const TargetTypes& types, Enroller& enroller, Follower& follower);

proto::Policy policy(const proto::Selection& params, const Request& request, const Selector& selector,
                     const TargetMonitor& monitor);
proto::Why why(const proto::ItemParams& params, const Request& request, const Selector& selector, WaitingTable& waiting,
               StateDatabase& database);
proto::Usage usage(const proto::Selection& params, const Request& request, const Selector& selector);
proto::Usage scan(const proto::Selection& params, const Request& request, const Selector& selector);

proto::Status status(const proto::StatusParams& params, const Request& request, const Selector& selector,
                     const OutcomeRecorder& recorder, TargetMonitor& monitor, const Overview& overview);
proto::History history(const proto::HistoryParams& params, const Request& request, const TargetTypes& types,
                       StateDatabase& database, WaitingTable& waiting);

/// Plans a target by its usual policy and updates its status, unless that has a current plan.
void plan_for_status(TargetSpec spec, const Request& request, const Selector& selector, const OutcomeRecorder& recorder,
                     TargetMonitor& monitor);

} // namespace awagc::service
