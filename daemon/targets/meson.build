libraries = [dependency('simdjson', include_type: 'system')]
sources = files(
  'awa/blobs.cpp', 'awa/config.cpp', 'awa/digest.cpp', 'awa/executor.cpp', 'awa/fields.cpp', 'awa/formats.cpp',
  'awa/holdings.cpp', 'awa/lease.cpp', 'awa/locks.cpp', 'awa/manifest.cpp', 'awa/manifest_line.cpp', 'awa/marks.cpp',
  'awa/observer.cpp', 'awa/planner.cpp', 'awa/policy.cpp', 'awa/records.cpp', 'awa/target.cpp', 'awa/temps.cpp',
  'awa/trash.cpp',
  'tree/collection.cpp', 'tree/find.cpp', 'tree/target.cpp',
  'agents/files.cpp', 'agents/layout.cpp', 'agents/plans.cpp', 'agents/policy.cpp', 'agents/purge.cpp',
  'agents/sandboxes.cpp', 'agents/sessions.cpp', 'agents/settings.cpp', 'agents/target.cpp', 'agents/worktree.cpp',
  'rules/glob.cpp', 'rules/policy.cpp', 'rules/rule.cpp', 'rules/target.cpp',
)
