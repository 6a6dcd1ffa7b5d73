libraries = [spdlog]
sources = files(
  'address.cpp', 'collect.cpp', 'config.cpp', 'context.cpp', 'enrol.cpp', 'enrolment.cpp', 'journal.cpp',
  'methods.cpp', 'offers.cpp', 'params.cpp', 'report.cpp', 'roster.cpp', 'scheduler.cpp', 'selection.cpp',
  'state.cpp', 'status.cpp', 'streamer.cpp', 'timetable.cpp', 'turns.cpp', 'usage.cpp', 'visit.cpp', 'why.cpp',
)
