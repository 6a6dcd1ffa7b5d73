fs = import('fs')
units = configure_file(
  input: 'service/units.hpp.in',
  output: 'units.hpp',
  configuration: {
    'SERVICE': fs.read('../systemd/awagc.service'),
    'SOCKET': fs.read('../systemd/awagc.socket'),
    'AGENT': fs.read('../systemd/awagc.plist'),
  },
)

sources = files(
  'arguments.cpp', 'daemon.cpp', 'description.cpp', 'help.cpp', 'link.cpp',
  'commands/collect.cpp', 'commands/conversation.cpp', 'commands/explain.cpp', 'commands/manage.cpp',
  'commands/undo.cpp',
  'service/service.cpp',
  'show/cleanup.cpp', 'show/explanation.cpp', 'show/format.cpp', 'show/parts.cpp', 'show/plan.cpp', 'show/status.cpp',
  'show/table.cpp', 'show/terminal.cpp', 'show/undo.cpp',
)
client_library = static_library('client', sources, dependencies: [proto, fmt_headers, cli11])
# A client is this library, its main file and one of these.
client = declare_dependency(dependencies: [proto, fmt_headers], link_with: client_library)
service_managers = {'linux': files('service/systemd.cpp'), 'macos': files('service/launchd.cpp')}
