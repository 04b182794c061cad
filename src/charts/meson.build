charts_sources = files(
  'axis.c',
  'canvas.c',
  'chart.c',
  'curves.c',
  'flame.c',
  'histogram.c',
  'legend.c',
  'memory_plot.c',
  'multitasking.c',
  'pie.c',
  'readout.c',
  'routine_marks.c',
  'theme.c',
  'timeline_chart.c',
  'viewport.c',
)

charts_dependencies = [analysis, dependency('pangocairo')]

charts = declare_dependency(
  link_with: static_library('charts', charts_sources, dependencies: charts_dependencies),
  dependencies: charts_dependencies,
)
