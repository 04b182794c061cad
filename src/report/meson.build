report_sources = files(
  'callgrind.c',
  'classic/classic.c',
  'classic/html.c',
  'classic/text.c',
  'csv.c',
  'document.c',
  'export.c',
  'folded.c',
  'json.c',
  'significance.c',
  'table_drawing.c',
  'text.c',
  'typesetter.c',
  'views.c',
  'views/files.c',
  'views/flame.c',
  'views/hits.c',
  'views/job.c',
  'views/memory.c',
  'views/overview.c',
  'views/routines.c',
  'views/tree.c',
  'warnings.c',
)

report_dependencies = [charts, tables, dependency('json-glib-1.0')]

report = declare_dependency(
  link_with: static_library('report', report_sources, dependencies: report_dependencies),
  dependencies: report_dependencies,
)
