analysis_sources += files(
  'curves.c',
  'envelope.c',
  'first_touch.c',
  'growth.c',
  'inherited_memory.c',
  'leaks.c',
  'memory_plot.c',
  'memory_view.c',
  'outliers.c',
  'process_tree.c',
  'processes_table.c',
)
