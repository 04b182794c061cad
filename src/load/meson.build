load_sources = files(
  'bundling.c',
  'contents.c',
  'frame_shares.c',
  'inputs.c',
  'load.c',
  'naming.c',
  'pipeline.c',
  'probe.c',
  'programs.c',
  'progress.c',
  'reading.c',
  'refusal.c',
  'storing.c',
)

load_dependencies = [analysis, readers, dependency('threads')]

load = declare_dependency(
  link_with: static_library('load', load_sources, dependencies: load_dependencies),
  dependencies: load_dependencies,
)
