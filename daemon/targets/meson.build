libraries = [simdjson, xxhash, robin_map]
sources = files(
  'list.cpp', 'type.cpp',
  'awa/blobs.cpp', 'awa/config.cpp', 'awa/digest.cpp', 'awa/executor.cpp', 'awa/fields.cpp', 'awa/formats.cpp',
  'awa/lease.cpp', 'awa/locks.cpp', 'awa/manifest.cpp', 'awa/manifest_line.cpp', 'awa/marks.cpp', 'awa/observer.cpp',
  'awa/planner.cpp', 'awa/policy.cpp', 'awa/records.cpp', 'awa/references.cpp', 'awa/target.cpp', 'awa/temps.cpp',
  'awa/trash.cpp',
  'cleveragents/files.cpp', 'cleveragents/layout.cpp', 'cleveragents/plans.cpp', 'cleveragents/policy.cpp',
  'cleveragents/purge.cpp', 'cleveragents/sandboxes.cpp', 'cleveragents/sessions.cpp', 'cleveragents/settings.cpp',
  'cleveragents/target.cpp', 'cleveragents/worktree.cpp',
  'rules/glob.cpp', 'rules/policy.cpp', 'rules/rule.cpp', 'rules/target.cpp',
  'tree/collection.cpp', 'tree/find.cpp', 'tree/markers.cpp', 'tree/target.cpp',
)
