sources = files(
  'batch.cpp', 'lease_note.cpp', 'locations.cpp', 'reasons.cpp', 'rpc.cpp',
)
proto = declare_dependency(
  dependencies: base,
  link_with: static_library('proto', sources, dependencies: [base, fmt_headers]),
)
