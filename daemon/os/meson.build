libraries = [dependency('tomlplusplus', include_type: 'system'), dependency('sqlite3'), cxx.find_library('date-tz')]
sources = files(
  'dir.cpp', 'file.cpp', 'flock.cpp', 'git.cpp', 'halt.cpp', 'processes.cpp', 'random.cpp', 'remove.cpp',
  'sqlite.cpp', 'stat.cpp', 'survey.cpp', 'threads.cpp', 'toml.cpp', 'walk.cpp', 'zone.cpp',
)
