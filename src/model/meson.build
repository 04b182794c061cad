model_sources = files(
  'audience.c',
  'code.c',
  'draft.c',
  'error.c',
  'file_use.c',
  'id_map.c',
  'metric.c',
  'names.c',
  'process.c',
  'profile.c',
  'samples.c',
  'source_search.c',
  'sources.c',
  'text.c',
  'units.c',
  'usage.c',
)
subdir('trace')

model = declare_dependency(
  link_with: static_library('model', model_sources, dependencies: base),
  dependencies: base,
)
