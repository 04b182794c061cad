analysis_sources += files(
  'baseline_matching.c',
  'causes.c',
  'change.c',
  'changes_table.c',
  'compare_feature.c',
  'compare_view.c',
  'comparison.c',
  'elapsed.c',
  'failure.c',
  'gate.c',
  'lock_time.c',
  'totals.c',
)
