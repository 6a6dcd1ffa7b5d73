proto = declare_dependency(
  include_directories: root,
  dependencies: json,
  link_with: static_library(
    'proto',
    files(
      'environment.cpp', 'failure.cpp', 'fd.cpp', 'json.cpp', 'lease_note.cpp', 'locations.cpp', 'paths.cpp',
      'reasons.cpp', 'rpc.cpp', 'socket.cpp', 'spawn.cpp', 'text.cpp', 'time.cpp',
    ),
    include_directories: root,
    dependencies: json,
  ),
)
