tables_sources = files(
  'blocks_table.c',
  'cells.c',
  'commands_table.c',
  'files_table.c',
  'flow_table.c',
  'instructions_table.c',
  'lines_table.c',
  'processes_table.c',
  'routines_table.c',
  'table.c',
  'tree_table.c',
)

tables_dependencies = [analysis]

tables = declare_dependency(
  link_with: static_library('tables', tables_sources, dependencies: tables_dependencies),
  dependencies: tables_dependencies,
)
