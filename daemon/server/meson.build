cxx.has_header('asio/io_context.hpp', required: true)
libraries = []
sources = files('daemon_lease.cpp', 'endpoint.cpp', 'log.cpp', 'server.cpp', 'connection.cpp', 'session.cpp')
