analysis_sources += files(
  'call_graph.c',
  'calls_table.c',
  'dot.c',
  'flame.c',
  'flame_spans.c',
  'flame_view.c',
  'graph.c',
  'graph_drawing.c',
  'graph_view.c',
  'tree_feature.c',
  'tree_table.c',
  'tree_view.c',
)

analysis_sources += files(graphviz.found() ? 'graph_layout.c' : 'graph_layout_absent.c')
