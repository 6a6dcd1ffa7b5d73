sources = files(
  'codec.cpp', 'environment.cpp', 'failure.cpp', 'fd.cpp', 'json.cpp', 'paths.cpp', 'quantities.cpp', 'socket.cpp',
  'spawn.cpp', 'text.cpp', 'time.cpp',
)
sources += files('platform_@0@.cpp'.format(platform))
# The client is linked statically, and fmt has no static library on most systems.
fmt_headers = declare_dependency(
  dependencies: fmt.partial_dependency(includes: true),
  compile_args: '-DFMT_HEADER_ONLY',
)
libraries = [json, fmt_headers]
base = declare_dependency(
  include_directories: root,
  dependencies: json,
  link_with: static_library('base', sources, include_directories: root, dependencies: [libraries, date, utfcpp]),
)
