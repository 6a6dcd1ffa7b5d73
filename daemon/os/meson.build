libraries = [toml, sqlite, asio, libgit2]
sources = files(
  'deadline.cpp', 'dir.cpp', 'file.cpp', 'flock.cpp', 'git.cpp', 'git_layout.cpp', 'halt.cpp', 'processes.cpp',
  'random.cpp', 'remove.cpp', 'repository.cpp', 'sqlite.cpp', 'stat.cpp', 'survey.cpp', 'threads.cpp', 'toml.cpp',
  'walk.cpp', 'workers.cpp', 'zone.cpp',
)
sources += files(platform / 'files.cpp', platform / 'processes.cpp', platform / 'system.cpp')
