tables_sources += files(
  'concurrency_table.c',
  'lanes_tables.c',
  'messages_table.c',
  'pairs_table.c',
  'sites_tables.c',
  'sizes_table.c',
)
