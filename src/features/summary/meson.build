analysis_sources += files(
  'completeness.c',
  'overview_view.c',
  'quality_checks.c',
  'quality_summary.c',
  'run_facts.c',
  'summary_feature.c',
  'threshold_check.c',
)
