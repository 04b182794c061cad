analysis_sources += files(
  'blocks.c',
  'blocks_table.c',
  'blocks_view.c',
)
