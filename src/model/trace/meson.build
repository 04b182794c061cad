model_sources += files(
  'lane.c',
  'trace.c',
)
