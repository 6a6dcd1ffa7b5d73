libraries = []
sources = files(
  'job.cpp', 'ledger.cpp', 'own_folder.cpp', 'pins.cpp', 'plan.cpp', 'sweep.cpp', 'target_cache.cpp', 'undo_batch.cpp',
  'way_out.cpp',
)
