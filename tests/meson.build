# It stands in for the C library, so it must not call into a sanitizer.
preload = []
if host_machine.system() == 'linux'
  preload = shared_module(
    'preload',
    'faults/preload.cpp',
    override_options: ['b_sanitize=none'],
    build_by_default: false,
  )
endif
