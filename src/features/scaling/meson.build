analysis_sources += files(
  'function_paths.c',
  'routine_times.c',
  'run_summary.c',
  'scaling_chart.c',
  'scaling_finding.c',
  'scaling_tables.c',
  'scaling_view.c',
  'study.c',
  'study_checks.c',
  'team.c',
  'thread_times.c',
)
