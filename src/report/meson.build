report_sources = files(
  'assurance.c',
  'callgrind.c',
  'classic/classic.c',
  'classic/html.c',
  'classic/text.c',
  'csv.c',
  'document.c',
  'dot.c',
  'export.c',
  'folded.c',
  'json.c',
  'sheet.c',
  'significance.c',
  'table_drawing.c',
  'text.c',
  'typesetter.c',
  'views.c',
  'views/blocks.c',
  'views/compare.c',
  'views/files.c',
  'views/flame.c',
  'views/flow.c',
  'views/graph.c',
  'views/hits.c',
  'views/job.c',
  'views/memory.c',
  'views/overview.c',
  'views/ranks.c',
  'views/regions.c',
  'views/routines.c',
  'views/source.c',
  'views/tree.c',
  'warnings.c',
)
subdir('trace')

report_dependencies = [charts, tables, dependency('json-glib-1.0')]

report = declare_dependency(
  link_with: static_library('report', report_sources, dependencies: report_dependencies),
  dependencies: report_dependencies,
)
