analysis_sources += files(
  'baseline_matching.c',
  'change.c',
  'changes_table.c',
  'compare_feature.c',
  'compare_view.c',
  'comparison.c',
)
