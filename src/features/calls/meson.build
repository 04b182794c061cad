analysis_sources += files(
  'flow.c',
  'flow_check.c',
  'flow_table.c',
  'flow_view.c',
)
