libraries = []
sources = files(
  'job.cpp', 'ledger.cpp', 'plan.cpp', 'sweep.cpp', 'target_cache.cpp', 'trash.cpp',
)
