libraries = []
sources = files(
  'connection.cpp', 'daemon_lease.cpp', 'endpoint.cpp', 'log.cpp', 'server.cpp', 'session.cpp',
)
