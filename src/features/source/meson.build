analysis_sources += files(
  'disassembly_table.c',
  'groups_table.c',
  'hot_source.c',
  'listing_table.c',
  'neighbours_table.c',
  'source_view.c',
)
