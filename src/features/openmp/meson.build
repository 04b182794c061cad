analysis_sources += files(
  'counts_table.c',
  'openmp_names.c',
  'openmp_stacks.c',
  'region_bars.c',
  'region_findings.c',
  'regions.c',
  'regions_list.c',
  'regions_table.c',
  'regions_view.c',
  'runtime_waits.c',
  'serial_part.c',
  'trigger_totals.c',
)
