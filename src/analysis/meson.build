analysis_sources = files(
  'activity.c',
  'analysis.c',
  'blocks.c',
  'call_sites.c',
  'call_tree.c',
  'change.c',
  'columns.c',
  'comparison.c',
  'costs.c',
  'envelope.c',
  'facts.c',
  'family.c',
  'files.c',
  'filter.c',
  'filter_edits.c',
  'findings.c',
  'first_touch.c',
  'flame_spans.c',
  'flat.c',
  'flow.c',
  'flow_check.c',
  'groups.c',
  'growth.c',
  'hits.c',
  'job.c',
  'line_profile.c',
  'neighbours.c',
  'outliers.c',
  'own_code.c',
  'routine_patterns.c',
  'timeline.c',
  'trust.c',
  'verdict.c',
)
subdir('trace')

analysis_dependencies = [model]

analysis = declare_dependency(
  link_with: static_library('analysis', analysis_sources, dependencies: analysis_dependencies),
  dependencies: analysis_dependencies,
)
