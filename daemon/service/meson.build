libraries = [spdlog, xxhash]
sources = files(
  'config.cpp', 'enroller.cpp', 'follower.cpp', 'notifier.cpp', 'open_target.cpp', 'outcome_recorder.cpp',
  'overview.cpp', 'pending_plans.cpp', 'project_search.cpp', 'service.cpp', 'target_finder.cpp', 'target_locks.cpp',
  'target_monitor.cpp', 'target_opener.cpp', 'wire.cpp',
  'methods/add.cpp', 'methods/empty.cpp', 'methods/history.cpp', 'methods/item_search.cpp', 'methods/pin.cpp',
  'methods/plan.cpp', 'methods/policy.cpp', 'methods/remove.cpp', 'methods/selector.cpp', 'methods/status.cpp',
  'methods/streamer.cpp', 'methods/sweep.cpp', 'methods/table.cpp', 'methods/undo.cpp', 'methods/usage.cpp',
  'methods/waiting_search.cpp', 'methods/why.cpp',
  'schedule/reclaimer.cpp', 'schedule/scheduled_run.cpp', 'schedule/scheduler.cpp', 'schedule/timetable.cpp',
  'state/account.cpp', 'state/database.cpp', 'state/enrolment.cpp', 'state/enrolment_table.cpp', 'state/migrations.cpp',
  'state/waiting_table.cpp',
)
