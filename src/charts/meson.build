charts_sources = files(
  'axis.c',
  'canvas.c',
  'chart.c',
  'curves.c',
  'flame.c',
  'graph.c',
  'graph_drawing.c',
  'histogram.c',
  'legend.c',
  'memory_plot.c',
  'multitasking.c',
  'pie.c',
  'rank_map.c',
  'readout.c',
  'region_bars.c',
  'routine_marks.c',
  'theme.c',
  'timeline_chart.c',
  'viewport.c',
)
subdir('trace')

charts_sources += files(graphviz.found() ? 'graph_layout.c' : 'graph_layout_absent.c')

charts_dependencies = [analysis, dependency('pangocairo'), graphviz.as_system()]

charts = declare_dependency(
  link_with: static_library('charts', charts_sources, dependencies: charts_dependencies),
  dependencies: charts_dependencies,
)
