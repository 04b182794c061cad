analysis_sources += files(
  'allocators.c',
  'churn.c',
  'heap.c',
  'heap_chart.c',
  'heap_view.c',
  'layers.c',
  'owners_table.c',
  'peak_finding.c',
  'resident_parts.c',
  'totals.c',
)
