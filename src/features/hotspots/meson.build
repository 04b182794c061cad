analysis_sources += files(
  'histogram.c',
  'hits.c',
  'hits_view.c',
  'hotspots_feature.c',
  'instructions_table.c',
  'lines_table.c',
  'pie.c',
  'routine_marks.c',
  'routines_table.c',
  'routines_view.c',
)
