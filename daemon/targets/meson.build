libraries = [simdjson, xxhash, robin_map]
sources = files(
  'list.cpp', 'type.cpp',
  'awa/blobs.cpp', 'awa/budget.cpp', 'awa/config.cpp', 'awa/digest.cpp', 'awa/executor.cpp', 'awa/fields.cpp',
  'awa/formats.cpp', 'awa/held_blobs.cpp', 'awa/lease.cpp', 'awa/locks.cpp', 'awa/manifest.cpp',
  'awa/manifest_line.cpp', 'awa/marks.cpp', 'awa/needed.cpp', 'awa/observer.cpp', 'awa/planner.cpp', 'awa/pointers.cpp',
  'awa/policy.cpp', 'awa/records.cpp', 'awa/references.cpp', 'awa/target.cpp', 'awa/temps.cpp', 'awa/undo.cpp',
  'cleveragents/cascade.cpp', 'cleveragents/files.cpp', 'cleveragents/layout.cpp', 'cleveragents/owners.cpp',
  'cleveragents/plans.cpp', 'cleveragents/policy.cpp', 'cleveragents/projects.cpp', 'cleveragents/purge.cpp',
  'cleveragents/sandboxes.cpp', 'cleveragents/schema.cpp', 'cleveragents/sessions.cpp', 'cleveragents/settings.cpp',
  'cleveragents/target.cpp',
  'rules/policy.cpp', 'rules/rule.cpp', 'rules/target.cpp',
  'tools/places.cpp', 'tools/proofs.cpp', 'tools/row_planner.cpp', 'tools/settings.cpp', 'tools/table.cpp',
  'tools/target.cpp',
  'tree/changes.cpp', 'tree/enclosing.cpp', 'tree/entries.cpp', 'tree/find.cpp', 'tree/git_work.cpp', 'tree/glob.cpp',
  'tree/group.cpp', 'tree/group_protection.cpp', 'tree/group_removal.cpp', 'tree/look.cpp', 'tree/markers.cpp',
  'tree/registrations.cpp', 'tree/target.cpp',
)
