analysis_sources += files(
  'disassembly_table.c',
  'groups_table.c',
  'listing_table.c',
  'neighbours_table.c',
  'source_view.c',
)
