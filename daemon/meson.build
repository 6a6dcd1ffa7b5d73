# Each folder is one static library, which may use those before it.
below = declare_dependency(dependencies: [proto, fmt, threads])
foreach folder : ['os', 'gc', 'targets', 'service', 'server']
  subdir(folder)
  below = declare_dependency(
    link_with: static_library(folder.underscorify(), sources, dependencies: [below, libraries]),
    dependencies: [below, libraries],
  )
endforeach
daemon = below
