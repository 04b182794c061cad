analysis_sources = files(
  'activity.c',
  'analysis.c',
  'call_sites.c',
  'call_tree.c',
  'columns.c',
  'costs.c',
  'envelope.c',
  'facts.c',
  'family.c',
  'files.c',
  'filter.c',
  'findings.c',
  'first_touch.c',
  'flame_spans.c',
  'flat.c',
  'growth.c',
  'hits.c',
  'job.c',
  'outliers.c',
  'own_code.c',
  'trust.c',
  'verdict.c',
)

analysis_dependencies = [model]

analysis = declare_dependency(
  link_with: static_library('analysis', analysis_sources, dependencies: analysis_dependencies),
  dependencies: analysis_dependencies,
)
