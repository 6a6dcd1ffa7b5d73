libraries = []
sources = files('job.cpp', 'ledger.cpp', 'memory.cpp', 'plan.cpp', 'quantities.cpp', 'sweep.cpp', 'trash.cpp')
