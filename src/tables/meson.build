tables_sources = files(
  'blocks_table.c',
  'calls_table.c',
  'cells.c',
  'changes_table.c',
  'commands_table.c',
  'counts_table.c',
  'disassembly_table.c',
  'files_table.c',
  'flow_table.c',
  'groups_table.c',
  'instructions_table.c',
  'lines_table.c',
  'listing_table.c',
  'neighbours_table.c',
  'processes_table.c',
  'ranks_table.c',
  'regions_table.c',
  'routines_table.c',
  'spread_columns.c',
  'table.c',
  'tree_table.c',
  'unfolding.c',
)
subdir('trace')

tables_dependencies = [analysis, symbols]

tables = declare_dependency(
  link_with: static_library('tables', tables_sources, dependencies: tables_dependencies),
  dependencies: tables_dependencies,
)
