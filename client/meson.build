fs = import('fs')
units = configure_file(
  input: 'units.hpp.in',
  output: 'units.hpp',
  configuration: {
    'SERVICE': fs.read('../systemd/awagc.service'),
    'SOCKET': fs.read('../systemd/awagc.socket'),
    'AGENT': fs.read('../systemd/awagc.plist'),
  },
)

client = declare_dependency(
  dependencies: proto,
  link_with: static_library(
    'client',
    files(
      'arguments.cpp', 'collect.cpp', 'commands.cpp', 'daemon.cpp', 'format.cpp', 'link.cpp', 'service.cpp',
      'show_cleanup.cpp', 'show_explanation.cpp', 'show_plan.cpp', 'show_status.cpp', 'terminal.cpp',
    ),
    cpp_args: '-DFMT_HEADER_ONLY',
    dependencies: [proto, fmt.partial_dependency(includes: true)],
  ),
)
